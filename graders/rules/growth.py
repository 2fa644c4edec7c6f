"""The rule that waits grow, by any scheme and from any base. `doubles` is the strict one."""

from collections.abc import Sequence
from itertools import combinations, pairwise

from graders.authoring.record import Call, Run
from graders.authoring.violations import Doubt, Suspicion, Violation
from graders.model.failures import waiting

CROWD = 15  # fewer calls cannot tell jittered growth from luck
# From the first retry to the last, these must rise by a share of the first waits' range. Luck shifts a small crowd
# further, so the middle of the range must beat EDGE_LUCK / calls, and the mean MEAN_LUCK / √calls.
LEAST_SHIFT, EDGE_LUCK, MEAN_LUCK = 0.15, 7, 0.8
ROUNDING = 1e-6
LEAST_CALLS, MOST_CALLS = 4, 75  # that `keeps_growing` takes to decide
CLEAR_TREND = 3.9  # standard deviations: waits that do not grow reach it about once in 20,000 cases


def _has_jitter(calls: Sequence[Sequence[float]]) -> bool:
    return any(max(waits) - min(waits) > ROUNDING for waits in zip(*calls, strict=False))


def _by_retry(calls: Sequence[Sequence[float]]) -> list[tuple[float, ...]]:
    """For each retry, every call's wait. Empty if the waits fall at some retry, or if too few are left to compare."""
    retries: list[tuple[float, ...]] = list(zip(*calls, strict=False))
    if retries and max(retries[0]) < ROUNDING:
        del retries[0]  # growth may start from an immediate retry, as urllib3's does
    falls = any(max(later) < min(earlier) - ROUNDING for earlier, later in pairwise(retries))
    return [] if falls or len(retries) < 2 else retries


def is_growing(calls: Sequence[Sequence[float]]) -> bool:
    """Whether these waits, one list for each call, show a growing scheme, or are too few to tell."""
    if len(calls) < CROWD and _has_jitter(calls):
        return True
    if not (retries := _by_retry(calls)):
        return False
    first, last, size = retries[0], retries[-1], len(calls)
    width = max(first) - min(first)
    # Most jitter has hard edges, which show a shift far more surely than the mean does. Normal jitter has none.
    edges_rise = (min(last) + max(last) - min(first) - max(first)) / 2 - ROUNDING
    mean_rises = (sum(last) - sum(first)) / size
    return edges_rise > max(LEAST_SHIFT, EDGE_LUCK / size) * width and mean_rises > MEAN_LUCK / size**0.5 * width


def _has_clear_trend(calls: Sequence[Sequence[float]]) -> bool:
    """Jonckheere's test: later waits beat earlier ones far more often than luck allows, whatever the jitter's shape."""
    retries, size = _by_retry(calls), len(calls)
    pairs = [(a, b) for earlier, later in combinations(retries, 2) for a in earlier for b in later]
    lead = sum((b > a + ROUNDING) - (a > b + ROUNDING) for a, b in pairs)
    total = size * len(retries)
    variance = (total**2 * (2 * total + 3) - total * size * (2 * size + 3)) / 18
    return bool(lead > CLEAR_TREND * variance**0.5)


def growth_so_far(calls: Sequence[Sequence[float]]) -> bool | None:
    """Whether these waits grow, or None if it takes more calls to tell."""
    if len(calls) >= LEAST_CALLS and not _has_jitter(calls):
        return is_growing(calls)
    if is_growing(calls) if len(calls) >= CROWD else _has_clear_trend(calls):
        return True
    return False if len(calls) >= MOST_CALLS else None


def _not_growing(calls: Sequence[Sequence[float]], shown: Call, kind: type[Violation]) -> Violation:
    means = [sum(waits) / len(waits) for waits in zip(*calls, strict=False)]
    if len(means) < 2:
        return Violation(waiting.TooFewRetries(2))
    if max(means) < ROUNDING:
        return Violation(waiting.NoWait(2, shown.attempts[0].met), shown.attempts[1])
    return kind(waiting.NotGrowing(len(calls), tuple(means), shown.attempts[0].met), shown.attempts[-1])


def _waits(run: Run, skip: int = 0) -> list[list[float]]:
    return [call.waits for client in (*run.earlier, *run.clients) for call in client.calls[skip:] if call.attempts]


def grows(run: Run) -> None:
    """The waits grow, over all calls that retried alike. Three calls can judge waits without jitter, and 15 any."""
    if not is_growing(calls := _waits(run)):
        raise _not_growing(calls, run.calls[-1], Suspicion if _has_jitter(calls) else Violation)


def keeps_growing(run: Run, *, skip: int = 0) -> None:
    """As `grows`, but the case is played again until that is clear. `skip` leaves out the first calls of each play."""
    verdict = growth_so_far(calls := _waits(run, skip))
    if verdict is None:
        raise Doubt
    if not verdict:
        raise _not_growing(calls, run.calls[-1], Violation)
