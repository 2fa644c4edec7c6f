"""What counts as a wait. The rules and the timeline both ask here, so they cannot disagree."""

from collections.abc import Sequence

SLACK = 0.001  # seconds: room for rounding in the learner's arithmetic


def waits_after(attempts: Sequence[tuple[float, float]], call_end: float) -> list[float]:
    """From the start and end of each attempt in a call: the time until the next attempt, or until the call ends."""
    resumed = [*(start for start, _ in attempts[1:]), call_end]
    waits, busy_until = [], 0.0
    for (_, end), until in zip(attempts, resumed, strict=False):
        # Threads and tasks overlap their requests, and time spent on another request is no wait.
        busy_until = max(busy_until, end)
        waits.append(round(max(0.0, until - end), 9) if end == busy_until else 0.0)
    return waits


def is_too_soon(wait: float, retry_after: float | None) -> bool:
    return retry_after is not None and wait < retry_after - SLACK
