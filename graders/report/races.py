"""The story of a race or a crash, in which the order of the steps is the whole point."""

from collections.abc import Iterable
from math import inf

from graders.model.verdict import Timeline
from graders.report.line import Line


def in_step_order(lines: Iterable[Line], timeline: Timeline) -> list[Line]:
    """Fits the other lines between the steps, and drops those that would say a thing twice."""
    first_steps = {step.lane: index for index, step in reversed(list(enumerate(timeline.steps)))}
    sendings = _sendings(timeline)
    sent = set(sendings.values())
    placed: list[tuple[float, Line]] = []
    for line in lines:
        index = line.index or 0
        match line.kind:
            case "step" if index not in sent:
                placed.append((index, line))
            case "attempt":
                placed.append((sendings.get(index, _next_step(timeline, index) - 0.5), line))
            case "call" if line.lane in first_steps:
                placed.append((first_steps.pop(line.lane) - 0.75, line))
            case "end" if timeline.calls[index].outcome == "unfinished":  # Any other end is a step.
                placed.append((inf, line))
            case "mark":
                placed.append((-1, line))
            case "print":
                placed.append((timeline.prints[index].steps_before - 0.6, line))
            case "broke":
                placed.append((inf, line))
    return [line for _, line in sorted(placed, key=lambda pair: (pair[1].at, pair[0], pair[1].kind == "broke"))]


def _sendings(timeline: Timeline) -> dict[int, int]:
    """For each attempt that reached the server, the step that sent it. The attempt's line takes that step's place."""
    unclaimed = {index: step.lane for index, step in enumerate(timeline.steps) if step.text.startswith("sent ")}
    sendings = {}
    for index, attempt in enumerate(timeline.attempts):
        lane = timeline.calls[attempt.call].lane
        step = next((step for step, sender in unclaimed.items() if sender == lane), None)
        if attempt.request and step is not None:
            sendings[index] = step
            del unclaimed[step]
    return sendings


def _next_step(timeline: Timeline, attempt: int) -> float:
    return next((index for index, step in enumerate(timeline.steps) if step.attempts_before > attempt), inf)
