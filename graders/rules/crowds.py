"""Rules about the waits of a crowd. One client's jittered waits need not grow, so only a crowd can show a pattern.

For `doubles`, give the check `clients=20`: with fewer, a right answer fails too often. `spreads` and `backs_off` have
the case played again until they are sure, or have seen so many. Every client must have waited equally often.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NoReturn

from graders.authoring.record import Run
from graders.authoring.violations import Doubt, Violation
from graders.model.failures import waiting

Waits = list[tuple[float, ...]]  # for each retry, every client's wait

CROWD = 20
LEAST_RANGE_SHARE, LEAST_DISTINCT = 0.05, 4
# Over two retries, doubling multiplies the longest wait by 4 (by 2.5 or more with added jitter), linear growth by 2.
LEAST_STEP, LEAST_DOUBLE_STEP = 1.15, 2.35
MOST_FIRST_STEP = 3.3  # decorrelated jitter can triple, and n**2 in place of 2**n quadruples
# From the first wait to the fourth, linear growth multiplies the longest by 4 at most. Luck adds more in a small crowd.
LINEAR_RISE, RISE_LUCK = 4, 3
# After each fault, some fourth wait must be this many times `start` and the first wait: flat waits never are.
FOURTH_OVER_START, FOURTH_OVER_FIRST = 5, 2.5
LONGEST_FIRST, LONGEST_FOURTH = 2, 16  # times `start`: not all the waits after one fault may be longer


def _waits(crowd: Sequence[Run]) -> Waits:
    return list(zip(*(client.calls[-1].waits for client in crowd), strict=False))


def _is_decorrelated(waits: Waits) -> bool:
    """Its longest waits are too erratic to compare, but it has a shape of its own."""
    at_most_triples = all(
        b <= 3.001 * a for before, after in pairwise(waits) for a, b in zip(before, after, strict=True)
    )
    return at_most_triples and max(waits[-1]) >= max(2.65 * max(waits[0]), 2.05 * min(waits[-1]))


def _doubling_violation(crowd: Sequence[Run], start: float) -> Violation | None:
    waits = _waits(crowd)[:4]
    if len(waits) < 4:
        return Violation(waiting.TooFewRetries(4))
    longest, means = [max(each) for each in waits], [sum(each) / len(each) for each in waits]
    attempts = crowd[0].calls[-1].attempts
    if longest[0] < 0.5 * start or means[0] > 2.75 * start:
        return Violation(waiting.FirstWaitOff(len(crowd), means[0], start), attempts[1])
    steady = all(later >= LEAST_STEP * earlier for earlier, later in pairwise(longest))
    stunted = not (steady and longest[3] >= LEAST_DOUBLE_STEP * longest[1]) and not _is_decorrelated(waits)
    # Waits that shoot up to a cap look stunted from then on.
    too_fast = means[1] > 4 * means[0] if stunted else means[3] > 14 * means[0] and longest[3] > 16 * longest[0]
    too_fast |= longest[1] > MOST_FIRST_STEP * longest[0]
    if stunted or too_fast:
        met = tuple(attempt.met for attempt in attempts[:4])
        return Violation(waiting.NotDoubling(len(crowd), tuple(means), met, too_fast), attempts[4])
    return None


def _spreading_violation(crowd: Sequence[Run], start: float) -> Violation | None:
    for index, waits in enumerate(_waits(crowd)):
        width, distinct = max(waits) - min(waits), len({round(wait / start, 3) for wait in waits})
        before, retry = crowd[0].calls[-1].attempts[index : index + 2]
        if width < 1e-6:
            return Violation(waiting.InStep(index + 2, before.met, len(waits), waits[0]), retry)
        if width < LEAST_RANGE_SHARE * start:
            return Violation(waiting.NarrowSpread(index + 2, before.met, len(waits), width), retry)
        if distinct < LEAST_DISTINCT:
            return Violation(waiting.FewDistinctWaits(index + 2, before.met, len(waits), distinct), retry)
    return None


def _fail_if_full(run: Run, crowd: list[Run], violation: Violation) -> NoReturn:
    if len(crowd) < CROWD:
        raise Doubt
    run.clients = crowd  # so that the timeline draws every client that the message counts
    raise violation


def doubles(run: Run, *, start: float = 1) -> None:
    """The first four waits start near `start` and double, under any usual jitter."""
    if violation := _doubling_violation(run.clients, start):
        raise violation


def spreads(run: Run, *, start: float = 1) -> None:
    """At every retry, clients that failed together come back at different times."""
    crowd = [*run.clients, *run.earlier]
    if violation := _spreading_violation(crowd, start):  # more clients can only widen the spread
        _fail_if_full(run, crowd, violation)


def _looks_random(waits: Sequence[float]) -> bool:
    """Fixed waits are whole milliseconds, which a random one almost never is unless the code rounds it."""
    return any(abs(wait - round(wait, 3)) > 1e-6 for wait in waits) or len(set(waits)) >= LEAST_DISTINCT


def _is_settled(own: Sequence[Run], pooled: Sequence[Run], start: float) -> bool:
    """The waits of this case are random and not flat, and together with those of the other cases they double."""
    waits, all_waits = _waits(own), _waits(pooled)
    if _doubling_violation(pooled, start) or _spreading_violation(pooled, start) or not all(map(_looks_random, waits)):
        return False
    beyond_linear = LINEAR_RISE * (1 + RISE_LUCK / len(pooled)) * max(start, *all_waits[0])
    is_enough = len(pooled) >= CROWD or max(all_waits[3]) > beyond_linear
    first, fourth = waits[0], waits[3]
    rises = max(fourth) > max(FOURTH_OVER_START * start, FOURTH_OVER_FIRST * max(first))
    return is_enough and rises and min(first) <= LONGEST_FIRST * start and min(fourth) <= LONGEST_FOURTH * start


def backs_off(run: Run, *, start: float = 1) -> None:
    """`spreads` and `doubles`, for a check with a case for each fault, in which one call meets it again and again.

    Each play of a case is one client. Most right code is settled in one or two, and the rest meets a full crowd.
    """
    own = [run, *run.earlier]
    if _is_settled(own, [*own, *run.other_cases], start):
        return
    if len(own) < CROWD:
        raise Doubt
    if violation := _spreading_violation(own, start) or _doubling_violation(own, start):
        _fail_if_full(run, own, violation)
