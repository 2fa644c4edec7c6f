"""Shortens a long story to its start, its end, its marks and the lines around the point where the rule broke."""

from collections import Counter
from itertools import groupby

from graders.model.verdict import Timeline
from graders.report.line import Line
from graders.report.quantities import count
from graders.report.wording import answer, seconds

LONGEST_UNFOLDED = 80
_KEPT_AT_ENDS = 8
_KEPT_AROUND_BREAK = 5
_SHORTEST_FOLD = 4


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
    kinds = Counter(line.kind for line in lines)
    parts = [count(kinds[kind], f"more {kind}") for kind in ("call", "attempt", "step", "print") if kinds[kind]]
    span = round(lines[-1].at - lines[0].at, 6)
    text = f"{', '.join(parts) or 'More of the same'}, {f'over {seconds(span)}' if span else 'all at this instant'}."
    if answers := Counter(answer(timeline.attempts[index]) for index in indexes):
        text += f" Outcomes: {', '.join(f'{name} ({number:,})' for name, number in answers.most_common())}."
    return Line("fold", lines[0].at, text, attempts=indexes)
