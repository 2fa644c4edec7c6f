"""A timeline in words, event by event."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, groupby
from math import inf
from typing import NamedTuple

from graders.model.verdict import Timeline
from graders.report import sentences
from graders.report.folding import folded
from graders.report.line import Line
from graders.report.races import in_step_order
from graders.report.sentences import said
from graders.report.tries import tries
from graders.report.wording import seconds

_CALL, _INSIDE_CALL, _WAIT, _ATTEMPT, _BROKE, _END = range(6)


class _Place(NamedTuple):
    """Orders the events. The network has no latency, so most of them share their instant with others."""

    at: float
    attempts_before: float
    call: int = 0
    rank: int = 0


_Events = Iterator[tuple[_Place, Line]]


def tell(timeline: Timeline) -> list[Line]:
    """A long run is folded, so that its story stays short enough to read."""
    events = [event for events in (_marks, _calls, _attempts, _asides, _break) for event in events(timeline)]
    lines = [line for _, line in sorted(events, key=lambda event: event[0])]
    return folded(in_step_order(lines, timeline) if timeline.steps else lines, timeline)


def _marks(timeline: Timeline) -> _Events:
    for index, mark in enumerate(timeline.marks):
        yield _Place(mark.at, -1), Line("mark", mark.at, said("", f"{mark.label}."), index=index)


def _calls(timeline: Timeline) -> _Events:
    spans: dict[int, tuple[int, int]] = {}
    for index, attempt in enumerate(timeline.attempts):
        spans[attempt.call] = (spans.get(attempt.call, (index,))[0], index + 1)
    after = 0
    for index, call in enumerate(timeline.calls):
        before, after = spans.get(index, (after, after))
        started = Line("call", call.start, said(call.lane, f"called {call.label}"), call.lane, index)
        yield _Place(call.start, before, index, _CALL), started
        yield _Place(call.end, after, index, _END), Line("end", call.end, sentences.call_ended(call), call.lane, index)


def _attempts(timeline: Timeline) -> _Events:
    for one in tries(timeline):
        attempt = one.attempt
        lane = timeline.calls[attempt.call].lane
        line = Line("attempt", attempt.start, sentences.attempted(attempt, lane), lane, one.index, one.wait)
        yield _Place(attempt.start, one.index, attempt.call, _ATTEMPT), line
        if one.wait:
            waited = said(lane, f"waited {seconds(one.wait)}.")
            yield _Place(attempt.end, one.index + 1, attempt.call, _WAIT), Line("wait", attempt.end, waited, lane)


def _asides(timeline: Timeline) -> _Events:
    """Steps and prints, each within the call that was running."""
    ends = list(accumulate((call.end for call in timeline.calls), max))

    def place(at: float, before: int) -> _Place:
        call = max(bisect_left(ends, at), timeline.attempts[before - 1].call if before else 0)
        return _Place(at, before, call, _INSIDE_CALL)

    for index, step in enumerate(timeline.steps):
        line = Line("step", step.at, said(step.lane, f"{step.text}."), step.lane, index)
        yield place(step.at, step.attempts_before), line
    moments = [(one.at, one.attempts_before, one.steps_before) for one in timeline.prints]
    for (at, before, _), group in groupby(range(len(moments)), moments.__getitem__):
        indexes = list(group)
        if text := "".join(timeline.prints[index].text for index in indexes).strip("\n"):
            yield place(at, before), Line("print", at, f"Printed: {text}", index=indexes[0])


def _break(timeline: Timeline) -> _Events:
    at, index = timeline.broke_at, timeline.broke_attempt
    if at is None:
        return
    place = _Place(at, inf)
    if index is not None and timeline.attempts[index].start == at:
        place = _Place(at, index, timeline.attempts[index].call, _BROKE)
    yield place, Line("broke", at, "The rule broke here.")
