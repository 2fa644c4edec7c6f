"""A timeline's attempts in order, each with the wait that followed."""

from collections import defaultdict

from msgspec import Struct

from graders.model.events import AttemptEvent, Timeline
from graders.model.waits import waits_after


class AttemptAndWait(Struct, frozen=True):
    index: int  # into Timeline.attempts
    attempt: AttemptEvent
    wait: float
    last: bool  # of its call


def with_waits(timeline: Timeline) -> list[AttemptAndWait]:
    """In the order of Timeline.attempts."""
    by_call: dict[int, dict[int, AttemptEvent]] = defaultdict(dict)
    for index, attempt in enumerate(timeline.attempts):
        by_call[attempt.call][index] = attempt
    found = []
    for call, attempts in by_call.items():
        waits = waits_after([(each.start, each.end) for each in attempts.values()], timeline.calls[call].end)
        last = max(attempts)
        for (index, attempt), wait in zip(attempts.items(), waits, strict=True):
            found.append(AttemptAndWait(index, attempt, round(wait, 6), index == last))
    return sorted(found, key=lambda one: one.index)
