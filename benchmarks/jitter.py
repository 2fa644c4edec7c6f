"""How often the crowd rules misjudge a backoff formula, over the cases that `resilient-fetch` plays."""

import random
import sys
from functools import cache

from graders import rules
from graders.authoring.record import Call, Request, Run
from graders.authoring.violations import Doubt, Violation
from graders.rules.crowds import CROWD

SEEDS = 2_000
STATUSES, NETWORK_FAULTS = 7, 7  # the cases of the two checks that use `backs_off`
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
    "squares": "(n + 1) ** 2 * uniform(0.5, 1.5)",
    "capped at 4 s": "uniform(0, min(4, 2**n))",
    "from 0.1 s": "0.1 * 2**n * uniform(0.5, 1.5)",
    "from 5 s": "5 * 2**n * uniform(0.5, 1.5)",
}


@cache
def _function(formula):
    return eval(f"lambda uniform, n, previous: {formula}")


def _client(formula, uniform):
    attempts, now, wait = [], 0, 1
    for n in range(5):
        attempts.append(Request(n + 1, now, now, 0, outcome="reset"))
        now += (wait := _function(formula)(uniform, n, wait))
    return Run(None, [_Call(Call("", 1, (), {}, "", 0, now, attempts=attempts))])


class _Call:
    """Works out its waits once, since the rules read them again at every play."""

    def __init__(self, call):
        self.attempts, self.waits = call.attempts, call.waits


def _play_check(formulas, uniform):
    """Plays a case for each formula as the judge does, and returns how many clients that took."""
    passed = []
    for formula in formulas:
        earlier = []
        while True:
            run = _client(formula, uniform)
            run.earlier, run.other_cases = earlier, passed
            try:
                rules.backs_off(run)
                break
            except Doubt:
                earlier.append(run)
        passed += [*earlier, run]
    return len(passed)


def clients_to_pass(statuses, network_faults, seed):
    """None if it fails. It applies the real rules to made-up runs, which is far quicker than grading."""
    uniform = random.Random(seed).uniform
    try:
        crowd = [_client(statuses[0], uniform) for _ in range(CROWD)]
        for client in crowd:
            client.clients = crowd
            del client.calls[0].waits[2:]
        rules.spreads(crowd[0])
        return _play_check(statuses, uniform) + _play_check(network_faults, uniform)
    except Violation:
        return None


def after_every_fault(formula, seed):
    return clients_to_pass([formula] * STATUSES, [formula] * NETWORK_FAULTS, seed)


def after_network_faults(formula, seed):
    return clients_to_pass([RIGHT["±50%"]] * STATUSES, [formula] * NETWORK_FAULTS, seed)


def after_one_fault(formula, seed):
    statuses = [RIGHT["±50%"]] * STATUSES
    statuses[1 + seed % (STATUSES - 1)] = formula
    return clients_to_pass(statuses, [], seed)


def main(seeds=SEEDS):
    print(f"Right formulas, {seeds:,} verdicts each: those that fail, in 1,000 (target: under 1), and mean clients")
    for name, formula in RIGHT.items():
        clients = list(filter(None, (after_every_fault(formula, seed) for seed in range(seeds))))
        print(f"  {name:24}{1000 - 1000 * len(clients) / seeds:8.2f}{sum(clients) / len(clients):8.1f}")
    print("Wrong formulas: verdicts that pass, in 1,000, if used after every fault, network faults, or one status")
    for name, formula in WRONG.items():
        uses = (after_every_fault, seeds), (after_network_faults, seeds // 10), (after_one_fault, seeds // 10)
        shares = (sum(bool(use(formula, seed)) for seed in range(size)) / size for use, size in uses)
        print(f"  {name:24}" + "".join(f"{1000 * share:8.2f}" for share in shares))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
