"""Shortens a long story to its start, its end, its marks and the lines around the point where the rule broke."""

from collections import Counter
from itertools import groupby

from graders.model.events import Timeline
from graders.report import outcomes
from graders.report.language import say_all
from graders.report.line import Line
from graders.report.quantities import seconds
from graders.words.templates import Plural, Template, translatable
from graders.words.writing import written

LONGEST_UNFOLDED = 80
_KEPT_AT_ENDS = 8
_KEPT_AROUND_BREAK = 5
_SHORTEST_FOLD = 4
_COUNTS = (
    # Translators: these count the lines that are left out of a long timeline. A "print" is output of the code.
    Plural("call", "{call} more call.", "{call} more calls."),
    Plural("attempt", "{attempt} more attempt.", "{attempt} more attempts."),
    Plural("step", "{step} more step.", "{step} more steps."),
    Plural("print", "{print} more print.", "{print} more prints."),
)


def folded(lines: list[Line], timeline: Timeline) -> list[Line]:
    if len(lines) <= LONGEST_UNFOLDED:
        return lines
    kept = {*range(_KEPT_AT_ENDS), *range(len(lines) - _KEPT_AT_ENDS, len(lines))}
    for position, line in enumerate(lines):
        if line.kind == "broke":
            kept.update(range(position - _KEPT_AROUND_BREAK, position + _KEPT_AROUND_BREAK + 1))
        elif line.kind == "mark":
            kept.add(position)

    story = []
    for keep, group in groupby(enumerate(lines), lambda pair: pair[0] in kept):
        run = [line for _, line in group]
        story += run if keep or len(run) < _SHORTEST_FOLD else [_fold(run, timeline)]
    return story


def _fold(lines: list[Line], timeline: Timeline) -> Line:
    indexes = tuple(line.index for line in lines if line.kind == "attempt" and line.index is not None)
    kinds = Counter[str](line.kind for line in lines)
    span = round(lines[-1].at - lines[0].at, 6)
    met = Counter(outcomes.badge(timeline.attempts[index]) for index in indexes)
    sentences: list[Template] = [template for template in _COUNTS if kinds[template.by]]
    sentences += [
        translatable("They took {span}.") if span else translatable("No time passed."),
        translatable("Outcomes: {met}."),
    ]
    values = {
        "span": seconds(span),
        "met": tuple(f"{name} ({written(times)})" for name, times in met.most_common()),
        **kinds,
    }
    return Line("fold", lines[0].at, say_all(sentences, values), attempts=indexes)
