"""Finds the read that a caller should not have relied on, because a rival was at work on the same thing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graders.model.events import StepEvent
from graders.model.kinds import ENDS, READS


class StaleRead(NamedTuple):
    read: StepEvent
    steps: tuple[StepEvent, ...]  # the read, the rival's step and the reader's action, in the order of the run
    # Whether both callers saw the same, whether the reader then changed it, whether the rival did, and how late it was.
    evidence: tuple[bool, bool, bool, int]


def stale_read(steps: Sequence[StepEvent]) -> StaleRead | None:
    """The clearest one, by the caller of the last step."""
    return max(_stale_reads(steps), key=lambda each: each.evidence, default=None)


def _stale_reads(steps: Sequence[StepEvent]) -> Iterator[StaleRead]:
    lane = steps[-1].lane
    reads = [(index, step) for index, step in enumerate(steps) if step.kind in READS]
    latest_of_each = {(step.detail, step.values): index for index, step in reads if step.lane == lane}
    actions = [index for index, step in enumerate(steps) if step.lane == lane and _acts(step)]
    rivals = {index: _seen_from(steps, index) for index, step in enumerate(steps) if step.lane != lane and _acts(step)}
    for start in latest_of_each.values():
        read = steps[start]
        saw_the_same = {step.lane for _, step in reads if _result(step) == _result(read)}
        had_changed_it = {step.lane for step in steps[:start] if step.is_change and step.subject == read.subject}
        for index, seen_from in rivals.items():
            rival = steps[index]
            has_changed_it = rival.is_change and rival.subject == read.subject
            sent_on_the_same_grounds = rival.kind == "sent" and rival.lane in saw_the_same - had_changed_it
            if seen_from < start or not (has_changed_it or sent_on_the_same_grounds):
                continue
            if action := next((each for each in actions if each > max(start, index)), None):
                evidence = rival.lane in saw_the_same, steps[action].subject == read.subject, has_changed_it, start
                yield StaleRead(read, tuple(steps[each] for each in sorted((start, index, action))), evidence)


def _acts(step: StepEvent) -> bool:
    return step.is_change or step.kind in ("sent", "hit_constraint", "found_locked")


def _result(read: StepEvent) -> tuple[str, str, str]:
    return read.detail, read.values, read.found


def _seen_from(steps: Sequence[StepEvent], index: int) -> int:
    """Where others can first see the step's work, which is at its commit if it has one. -1 if they never can."""
    step = steps[index]
    if step.kind in ("set_key", "set_expiry", "deleted_key"):
        return index
    for position, later in enumerate(steps[index:], index):
        if later.lane == step.lane and later.kind == "committed":
            return position
        if later.lane == step.lane and (later.kind == "rolled_back" or later.left_open):
            return -1
        if later.lane == step.lane and later.kind in ENDS:
            return index
    return len(steps) if step.kind == "sent" else index
