"""The rule that waits grow, by any scheme and from any base. `doubles` is the strict one."""

from collections.abc import Sequence
from itertools import pairwise

from graders.authoring.record import Run
from graders.authoring.violations import Suspicion, Violation
from graders.model.failures import waiting

CROWD = 15  # fewer calls cannot tell jittered growth from luck
# From the first retry to the last, these must rise by a share of the first waits' range. Luck shifts a small crowd
# further, so the middle of the range must beat EDGE_LUCK / calls, and the mean MEAN_LUCK / √calls.
LEAST_SHIFT, EDGE_LUCK, MEAN_LUCK = 0.15, 7, 0.8
ROUNDING = 1e-6


def _has_jitter(calls: Sequence[Sequence[float]]) -> bool:
    return any(max(waits) - min(waits) > ROUNDING for waits in zip(*calls, strict=False))


def is_growing(calls: Sequence[Sequence[float]]) -> bool:
    """Whether these waits, one list for each call, show a growing scheme, or are too few to tell."""
    retries: list[tuple[float, ...]] = list(zip(*calls, strict=False))
    if len(calls) < CROWD and _has_jitter(calls):
        return True
    if retries and max(retries[0]) < ROUNDING:
        del retries[0]  # growth may start from an immediate retry, as urllib3's does
    if len(retries) < 2 or any(max(later) < min(earlier) - ROUNDING for earlier, later in pairwise(retries)):
        return False
    first, last, size = retries[0], retries[-1], len(calls)
    width = max(first) - min(first)
    # Most jitter has hard edges, which show a shift far more surely than the mean does. Normal jitter has none.
    edges_rise = (min(last) + max(last) - min(first) - max(first)) / 2 - ROUNDING
    mean_rises = (sum(last) - sum(first)) / size
    return edges_rise > max(LEAST_SHIFT, EDGE_LUCK / size) * width and mean_rises > MEAN_LUCK / size**0.5 * width


def grows(run: Run) -> None:
    """The waits grow, over all calls that retried alike. Three calls can judge waits without jitter, and 15 any."""
    calls = [call.waits for client in (*run.earlier, *run.clients) for call in client.calls if call.attempts]
    if is_growing(calls):
        return
    means = [sum(waits) / len(waits) for waits in zip(*calls, strict=False)]
    if len(means) < 2:
        raise Violation(waiting.TooFewRetries(2))
    attempts = run.calls[-1].attempts
    if max(means) < ROUNDING:
        raise Violation(waiting.NoWait(2, attempts[0].met), attempts[1])
    not_growing = waiting.NotGrowing(len(calls), tuple(means), attempts[0].met)
    raise (Suspicion if _has_jitter(calls) else Violation)(not_growing, attempts[-1])
