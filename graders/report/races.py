"""The story of a race or a crash, in which the order of the steps is the whole point."""

from collections.abc import Iterable
from math import inf

from graders.model.events import Timeline
from graders.report.events import step_taken
from graders.report.language import say
from graders.report.line import Line

_MOST_STEPS_TOLD = 16


def step_by_step(timeline: Timeline) -> str:
    """Of a long run: the steps around the first crash, or else those up to where the rule broke."""
    indexes = [index for index, step in enumerate(timeline.steps) if step.lane]
    if not indexes:
        return ""
    crash = next((index for index in indexes if timeline.steps[index].kind == "killed"), None)
    last = timeline.broke_step if crash is None else crash + _MOST_STEPS_TOLD // 2 - 1
    end = max(sum(last is None or index <= last for index in indexes), min(_MOST_STEPS_TOLD, len(indexes)))
    steps = [timeline.steps[index] for index in indexes[:end][-_MOST_STEPS_TOLD:]]
    told = ["…"] * (end > len(steps)) + [step_taken(step, step.lane) for step in steps] + ["…"] * (end < len(indexes))
    return say("Step by step: {steps}.", steps=told)


def in_step_order(lines: Iterable[Line], timeline: Timeline) -> list[Line]:
    """Fits the other lines between the steps, and drops those that would say a thing twice."""
    first_steps = {step.lane: index for index, step in reversed(list(enumerate(timeline.steps)))}
    sendings = {step.attempt: index for index, step in enumerate(timeline.steps) if step.attempt is not None}

    def place_of(attempt: int) -> float:
        """An attempt's line takes the place of the step that sent it. One that never connected has no such step."""
        later = (index - 0.5 for index, step in enumerate(timeline.steps) if step.attempts_before > attempt)
        return sendings[attempt] if attempt in sendings else next(later, inf)

    placed: list[tuple[float, Line]] = []
    for line in lines:
        index = line.index or 0
        match line.kind:
            case "step" if timeline.steps[index].attempt is None:
                placed.append((index, line))
            case "attempt":
                placed.append((place_of(index), line))
            case "call" if line.lane in first_steps:
                placed.append((first_steps.pop(line.lane) - 0.75, line))
            case "end" if timeline.calls[index].outcome == "unfinished":  # Any other end is a step.
                placed.append((inf, line))
            case "mark":
                placed.append((-1, line))
            case "print":
                placed.append((timeline.prints[index].steps_before - 0.6, line))
            case "broke" if timeline.broke_attempt is not None:
                placed.append((place_of(timeline.broke_attempt), line))
            case "broke":
                placed.append((inf if timeline.broke_step is None else timeline.broke_step, line))
    return [line for _, line in sorted(placed, key=lambda pair: (pair[1].at, pair[0], pair[1].kind == "broke"))]
