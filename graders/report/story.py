"""A timeline in words, event by event."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, groupby
from math import inf
from typing import NamedTuple

from graders.model.events import Timeline
from graders.report import events, outcomes
from graders.report.folding import folded
from graders.report.language import say, say_all
from graders.report.line import Line
from graders.report.quantities import seconds
from graders.report.races import in_step_order
from graders.report.retries import with_waits
from graders.words.templates import translatable

_CALL, _INSIDE_CALL, _WAIT, _ATTEMPT, _AFTER_ATTEMPT, _END, _AFTER_END = range(7)
# Translators: this only adds a full stop to a step or a mark, such as "A committed".
_AS_SENTENCE = translatable("{event}.")


class _Place(NamedTuple):
    """Orders the lines. The network has no latency, so most of them share their instant with others."""

    at: float
    attempts_before: float
    call: int = 0
    rank: int = 0


_Placed = Iterator[tuple[_Place, Line]]


def tell(timeline: Timeline) -> list[Line]:
    """A long run is folded, so that its story stays short enough to read."""
    placed = [pair for part in (_marks, _calls, _attempts, _asides) for pair in part(timeline)]
    placed += _break(timeline, placed)
    lines = [line for _, line in sorted(placed, key=lambda pair: pair[0])]
    return folded(in_step_order(lines, timeline) if timeline.steps else lines, timeline)


def _marks(timeline: Timeline) -> _Placed:
    for index, mark in enumerate(timeline.marks):
        label = events.mark_label(mark)
        yield (
            _Place(mark.at, -1),
            Line("mark", mark.at, say(_AS_SENTENCE, event=label[:1].upper() + label[1:]), index=index),
        )


def _calls(timeline: Timeline) -> _Placed:
    spans: dict[int, tuple[int, int]] = {}
    for index, attempt in enumerate(timeline.attempts):
        spans[attempt.call] = (spans.get(attempt.call, (index,))[0], index + 1)
    after = 0
    for index, call in enumerate(timeline.calls):
        before, after = spans.get(index, (after, after))
        caller = events.caller(call.lane, timeline)
        numbered = bool(events.call_title(call, timeline)) and not timeline.steps  # a race names callers instead
        began = Line("call", call.start, events.call_began(call, caller, numbered), call.lane, index)
        yield _Place(call.start, before, index, _CALL), began
        ended = Line("end", call.end, events.call_ended(call, caller), call.lane, index)
        yield _Place(call.end, after, index, _END), ended


def _attempts(timeline: Timeline) -> _Placed:
    for one in with_waits(timeline):
        attempt = one.attempt
        lane = timeline.calls[attempt.call].lane
        caller = events.caller(lane, timeline)
        line = Line("attempt", attempt.start, outcomes.told(attempt, caller), lane, one.index, one.wait)
        yield _Place(attempt.start, one.index, attempt.call, _ATTEMPT), line
        if one.wait:
            line = Line("wait", attempt.end, events.waited(seconds(one.wait), caller), lane)
            yield _Place(attempt.end, one.index + 1, attempt.call, _WAIT), line


def _asides(timeline: Timeline) -> _Placed:
    """Steps and prints, each within the call that was running."""
    ends = list(accumulate((call.end for call in timeline.calls), max))

    def place(at: float, before: int) -> _Place:
        call = max(bisect_left(ends, at), timeline.attempts[before - 1].call if before else 0)
        return _Place(at, before, call, _INSIDE_CALL)

    for index, step in enumerate(timeline.steps):
        taken = events.step_taken(step, events.caller(step.lane, timeline))
        facts = {"event": taken, "values": step.values or None, "found": step.found or None}
        text = say_all([_AS_SENTENCE, translatable("Values: {values}."), translatable("Found: {found}.")], facts)
        yield place(step.at, step.attempts_before), Line("step", step.at, text, step.lane, index)
    moments = [(one.at, one.attempts_before, one.steps_before) for one in timeline.prints]
    for (at, before, _), group in groupby(range(len(moments)), moments.__getitem__):
        indexes = list(group)
        if printed := "".join(timeline.prints[index].text for index in indexes).strip("\n"):
            text = say("Printed: {printed}", printed=printed)
            yield place(at, before), Line("print", at, text, index=indexes[0], printed=printed)


def _break(timeline: Timeline, placed: list[tuple[_Place, Line]]) -> list[tuple[_Place, Line]]:
    """The marker goes straight after the line of the event that broke the rule, and in its lane."""
    if timeline.broke_at is None:
        return []
    text = say("The rule broke here.")
    causes = {"attempt": timeline.broke_attempt, "step": timeline.broke_step, "end": timeline.broke_call}
    for kind, index in causes.items():
        for place, line in placed:
            if (line.kind, line.index) == (kind, index):
                rank = _AFTER_ATTEMPT if kind == "attempt" else _AFTER_END
                return [(place._replace(rank=rank), Line("broke", line.at, text, line.lane))]
    return [(_Place(timeline.broke_at, inf), Line("broke", timeline.broke_at, text))]
