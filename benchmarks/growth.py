"""How often `grows` misjudges a backoff formula, over the crowds that `idempotent-payment` plays."""

import random

from graders.judge.player import MOST_PLAYS
from graders.rules.growth import CROWD, is_growing

SEEDS, LARGE_CROWDS, SMALL_CROWDS, SMALL = 20_000, 9, 6, 3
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


def share_passing(formula, size, seeds):
    """Of cases with so many calls. One that leaves doubt is played again, and its calls are pooled."""

    def waits(chance):
        wait = 1
        return [wait := formula(chance, n, wait) for n in range(4)]

    def passes(chance):
        calls = []
        return any(is_growing(calls := calls + [waits(chance) for _ in range(size)]) for _ in range(MOST_PLAYS))

    return sum(passes(random.Random(seed)) for seed in range(seeds)) / seeds


def verdicts_passing(formula, seeds):
    large, small = (share_passing(formula, size, seeds) for size in (CROWD, SMALL))
    return 1000 * large**LARGE_CROWDS * small**SMALL_CROWDS


def main():
    print(f"Right formulas: verdicts that fail, in 1,000 (target: under 1), from {SEEDS:,} crowds each")
    for name, formula in RIGHT.items():
        print(f"  {name:34}{1000 - verdicts_passing(formula, SEEDS):6.2f}")
    print("Wrong formulas, used after only one kind of fault: verdicts that pass, in 1,000")
    for name, formula in WRONG.items():
        print(f"  {name:34}{1000 * share_passing(formula, CROWD, SEEDS // 4):6.2f}")


if __name__ == "__main__":
    main()
