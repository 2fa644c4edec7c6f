"""A timeline's attempts in order, each with the wait that followed."""

from collections import defaultdict
from itertools import zip_longest

from msgspec import Struct

from graders.model.verdict import Attempt, Timeline


class Try(Struct, frozen=True):
    index: int  # into Timeline.attempts
    attempt: Attempt
    wait: float  # until the call's next attempt or, after its last, until the call ended
    last: bool  # of its call


def tries(timeline: Timeline) -> list[Try]:
    """In the order of Timeline.attempts."""
    by_call: dict[int, list[int]] = defaultdict(list)
    for index, attempt in enumerate(timeline.attempts):
        by_call[attempt.call].append(index)

    found = []
    for call, indexes in by_call.items():
        busy_until = 0.0
        for index, following in zip_longest(indexes, indexes[1:]):
            attempt, last = timeline.attempts[index], following is None
            resumed = timeline.calls[call].end if last else timeline.attempts[following].start
            # Threads and tasks overlap their requests, and time spent on another request is no wait.
            busy_until = max(busy_until, attempt.end)
            wait = max(0.0, resumed - attempt.end) if attempt.end == busy_until else 0.0
            found.append(Try(index, attempt, round(wait, 6), last))
    return sorted(found, key=lambda one: one.index)
