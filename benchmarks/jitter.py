"""How often the crowd rules misjudge a backoff formula. `resilient-fetch` must pass three crowds."""

import random
from functools import cache

from graders import rules
from graders.authoring.record import Call, Request, Run

SEEDS, CLIENTS, CROWDS = 30_000, 20, 3
RIGHT = {
    "full": "uniform(0, 2**n)",
    "full, from 2 s": "uniform(0, 2 ** (n + 1))",
    "full, to 10 ms": "round(uniform(0, 2**n), 2)",
    "equal": "2**n / 2 + uniform(0, 2**n / 2)",
    "decorrelated": "min(30, uniform(1, 3 * previous))",
    "decorrelated, cap 10": "min(10, uniform(1, 3 * previous))",
    "added, up to 1 s": "2**n + uniform(0, 1)",
    "added, up to 0.1 s": "2**n + uniform(0, 0.1)",
    "added, up to the wait": "2**n * uniform(1, 2)",
    "±10%": "2**n * uniform(0.9, 1.1)",
    "±50%": "2**n * uniform(0.5, 1.5)",
}
WRONG = {
    "no jitter": "2**n",
    "jitter of 1 ms": "2**n + uniform(0, 0.001)",
    "constant": "uniform(0.5, 1.5)",
    "linear, full": "uniform(0, n + 1)",
    "linear, added": "n + 1 + uniform(0, 1)",
    "linear, ±50%": "(n + 1) * uniform(0.5, 1.5)",
    "linear from 2 s, ±10%": "2 * (n + 1) * uniform(0.9, 1.1)",
    "tripling": "3**n * uniform(0.9, 1.1)",
    "capped at 4 s": "uniform(0, min(4, 2**n))",
    "from 0.1 s": "0.1 * 2**n * uniform(0.5, 1.5)",
    "from 5 s": "5 * 2**n * uniform(0.5, 1.5)",
}


@cache
def _function(formula):
    return eval(f"lambda uniform, n, previous: {formula}")


def crowd_passes(formula, seed):
    """Applies the real rules to made-up runs, which is a thousand times quicker than grading."""
    uniform, crowd = random.Random(seed).uniform, []
    for _ in range(CLIENTS):
        attempts, now, wait = [], 0, 1
        for n in range(5):
            attempts.append(Request(n + 1, now, now, 0, outcome="reset"))
            now += (wait := _function(formula)(uniform, n, wait))
        crowd.append(Run(None, [Call("", 1, (), {}, "", 0, now, attempts=attempts)], clients=crowd))
    try:
        rules.spreads(crowd[0])
        rules.doubles(crowd[0])
    except AssertionError:
        return False
    return True


def main():
    print(f"Right formulas: verdicts that fail, in 1,000 (target: under 1), from {SEEDS:,} crowds each")
    for name, formula in RIGHT.items():
        failed = sum(not crowd_passes(formula, seed) for seed in range(SEEDS))
        print(f"  {name:24}{1000 * CROWDS * failed / SEEDS:6.2f}")
    print("Wrong formulas: verdicts that pass, in 1,000")
    for name, formula in WRONG.items():
        passed = sum(crowd_passes(formula, seed) for seed in range(SEEDS // 10))
        print(f"  {name:24}{1000 * (10 * passed / SEEDS) ** CROWDS:6.2f}")


if __name__ == "__main__":
    main()
