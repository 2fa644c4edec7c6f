"""Rules about the waits of a crowd. One client's jittered waits need not grow, so only a crowd can show a pattern.

Give the check `clients=20`: with fewer, a right answer fails too often. Every client must have waited equally often.
"""

from itertools import pairwise

from graders.authoring.record import Run
from graders.authoring.violations import Violation
from graders.model.failures import waiting

Waits = list[tuple[float, ...]]  # for each retry, every client's wait

LEAST_RANGE_SHARE, LEAST_DISTINCT = 0.05, 4
# Over two retries, doubling multiplies the longest wait by 4 (by 2.5 or more with added jitter), linear growth by 2.
LEAST_STEP, LEAST_DOUBLE_STEP = 1.15, 2.35


def _waits(run: Run) -> Waits:
    return list(zip(*(client.calls[-1].waits for client in run.clients), strict=False))


def _is_decorrelated(waits: Waits) -> bool:
    """Its longest waits are too erratic to compare, but it has a shape of its own."""
    at_most_triples = all(
        b <= 3.001 * a for before, after in pairwise(waits) for a, b in zip(before, after, strict=True)
    )
    return at_most_triples and max(waits[-1]) >= max(2.65 * max(waits[0]), 2.05 * min(waits[-1]))


def doubles(run: Run, *, start: float = 1) -> None:
    """The first four waits start near `start` and double, under any usual jitter."""
    waits = _waits(run)[:4]
    if len(waits) < 4:
        raise Violation(waiting.TooFewRetries(4))
    longest, means = [max(each) for each in waits], [sum(each) / len(each) for each in waits]
    attempts = run.calls[-1].attempts
    if longest[0] < 0.5 * start or means[0] > 2.75 * start:
        raise Violation(waiting.FirstWaitOff(len(run.clients), means[0], start), attempts[1])
    steady = all(later >= LEAST_STEP * earlier for earlier, later in pairwise(longest))
    stunted = not (steady and longest[3] >= LEAST_DOUBLE_STEP * longest[1]) and not _is_decorrelated(waits)
    # Waits that shoot up to a cap look stunted from then on.
    too_fast = means[1] > 4 * means[0] if stunted else means[3] > 14 * means[0] and longest[3] > 16 * longest[0]
    if stunted or too_fast:
        met = tuple(attempt.met for attempt in attempts[:4])
        raise Violation(waiting.NotDoubling(len(run.clients), tuple(means), met, too_fast), attempts[4])


def spreads(run: Run, *, start: float = 1) -> None:
    """At every retry, clients that failed together come back at different times."""
    for index, waits in enumerate(_waits(run)):
        width, distinct = max(waits) - min(waits), len({round(wait / start, 3) for wait in waits})
        if width < LEAST_RANGE_SHARE * start or distinct < LEAST_DISTINCT:
            before, retry = run.calls[-1].attempts[index : index + 2]
            if width < 1e-6:
                raise Violation(waiting.InStep(index + 2, before.met, len(waits), waits[0]), retry)
            if width < LEAST_RANGE_SHARE * start:
                raise Violation(waiting.NarrowSpread(index + 2, before.met, len(waits), width), retry)
            raise Violation(waiting.FewDistinctWaits(index + 2, before.met, len(waits), distinct), retry)
