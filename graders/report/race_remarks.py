"""What a tutor would point out in a race or a crash. It starts from the step that broke the rule."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from graders.model.events import ENDS, READS, WRITES, StepEvent, Timeline
from graders.report.events import caller, step_taken
from graders.report.language import say

_MOST_STEPS_RETOLD = 8


def explain_race(timeline: Timeline) -> list[str]:
    steps = timeline.steps if timeline.broke_step is None else timeline.steps[: timeline.broke_step + 1]
    return [*_recap(timeline, steps), *_crash(steps), *_stale_read(steps), *_left_open(steps)]


def _told(step: StepEvent) -> str:
    return step_taken(step, step.lane)


def _recap(timeline: Timeline, steps: Sequence[StepEvent]) -> Iterator[str]:
    last = steps[-1]
    name = caller(last.lane, timeline)
    if timeline.broke_step is not None:
        template = (
            "The rule broke at this step: {step} ({sql})." if last.detail else "The rule broke at this step: {step}."
        )
        yield say(template, step=step_taken(last, name), sql=last.detail)
    if own := [step_taken(step, name) for step in steps if step.lane == last.lane][-_MOST_STEPS_RETOLD:]:
        yield say("These were the last steps of {caller}: {steps}.", caller=name, steps=own)


def _crash(steps: Sequence[StepEvent]) -> Iterator[str]:
    for index, step in enumerate(steps):
        before = next((each for each in reversed(steps[:index]) if each.lane == step.lane), None)
        if step.kind == "killed" and step.lane and before:
            yield say(
                "{caller} was killed just after this step: {step}. A killed process runs no “except” or “finally” "
                "block, and loses whatever it has not committed. The next caller knows only what was stored, while a "
                "request that was already sent stays sent.",
                caller=step.lane,
                step=_told(before),
            )
            return


def _changes(step: StepEvent) -> bool:
    return step.kind in WRITES and step.rows > 0


def _stale_read(steps: Sequence[StepEvent]) -> Iterator[str]:
    """A caller read something, another changed it, and the first then acted without reading it again."""
    for lane in dict.fromkeys(step.lane for step in reversed(steps) if step.lane):
        reads = [index for index, step in enumerate(steps) if step.lane == lane and step.kind in READS]
        for start, end in reversed(list(pairwise([*reads, len(steps)]))):
            read, changed = steps[start], None
            for step in steps[start + 1 : end]:
                if step.lane != lane and _changes(step) and step.subject == read.subject:
                    changed = changed or step
                elif changed and step.lane == lane and (_changes(step) or step.kind in ("sent", "hit_constraint")):
                    yield say(
                        "Look at these three steps, in this order: {steps}. Another caller can run between any two of "
                        "your steps, so what {caller} had read from {subject} was out of date when it acted. A single "
                        "statement or a lock must cover both the reading and the acting.",
                        steps=[_told(each) for each in (read, changed, step)],
                        caller=lane,
                        subject=read.subject,
                    )
                    return


def _left_open(steps: Sequence[StepEvent]) -> Iterator[str]:
    for step in steps:
        if step.kind in ENDS and step.kind != "killed" and step.left_open == "changes":
            yield say("{caller} ended without committing, so its changes were lost.", caller=step.lane or say("Set-up"))
            return
