"""How often `keeps_growing` misjudges a backoff formula, over the cases that `idempotent-payment` plays."""

import random
import sys

from graders.rules.growth import growth_so_far

SEEDS, CASES, CALLS_IN_A_PLAY = 6_000, 15, 2
RIGHT = {
    "doubling, no jitter": lambda r, n, previous: 2**n,
    "linear from 0": lambda r, n, previous: 0.5 * n,
    "full": lambda r, n, previous: r.uniform(0, 2**n),
    "full, from 1 ms": lambda r, n, previous: r.uniform(0, 0.001 * 2**n),
    "full, capped at twice the base": lambda r, n, previous: r.uniform(0, min(10, 5 * 2**n)),
    "full, factor 1.3": lambda r, n, previous: r.uniform(0, 1.3**n),
    "full, linear": lambda r, n, previous: r.uniform(0, n + 1),
    "full, whole seconds": lambda r, n, previous: r.randint(0, 2**n),
    "equal": lambda r, n, previous: 2**n * r.uniform(0.5, 1),
    "decorrelated, cap 10": lambda r, n, previous: min(10, r.uniform(1, 3 * previous)),
    "0.1 s doubling, plus up to 1 s": lambda r, n, previous: 0.1 * 2**n + r.random(),
    "0.1 s linear, plus up to 1 s": lambda r, n, previous: 0.1 * (n + 1) + r.random(),
    "normal, ±20%": lambda r, n, previous: (n + 1) * r.gauss(1, 0.2),
    "exponentially distributed": lambda r, n, previous: 2**n * r.expovariate(1),
}
WRONG = {
    "no waits": lambda r, n, previous: 0,
    "constant": lambda r, n, previous: 1,
    "constant after one free retry": lambda r, n, previous: min(n, 1),
    "constant, full jitter": lambda r, n, previous: r.uniform(0, 2),
    "constant, ±10%": lambda r, n, previous: r.uniform(0.9, 1.1),
    "constant, normal": lambda r, n, previous: r.gauss(1, 0.2),
    "shrinking": lambda r, n, previous: r.uniform(0, 8 / 2**n),
    "^ for **": lambda r, n, previous: (2 ^ (n + 1)) + r.random(),
}


def calls_to_pass(formula, seed):
    """None if the case fails. While there is doubt it is played again, and its calls are pooled."""
    chance, calls = random.Random(seed), []
    while True:
        for _ in range(CALLS_IN_A_PLAY):
            wait = 1
            calls.append([wait := formula(chance, n, wait) for n in range(4)])
        if (verdict := growth_so_far(calls)) is not None:
            return len(calls) if verdict else None


def passing_cases(formula, seeds):
    return list(filter(None, (calls_to_pass(formula, seed) for seed in range(seeds))))


def main(seeds=SEEDS):
    print(f"Right formulas, {seeds:,} cases each: verdicts that fail, in 1,000 (target: under 1), and calls in a case")
    for name, formula in RIGHT.items():
        calls = passing_cases(formula, seeds)
        print(f"  {name:34}{1000 - 1000 * (len(calls) / seeds) ** CASES:6.2f}{sum(calls) / len(calls):8.1f}")
    print(f"Wrong formulas, after only one kind of fault, {seeds // 4:,} cases each: verdicts that pass, in 1,000")
    for name, formula in WRONG.items():
        print(f"  {name:34}{1000 * len(passing_cases(formula, seeds // 4)) / (seeds // 4):6.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
