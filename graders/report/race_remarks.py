"""What a tutor would point out in a race or a crash. It starts from the step that broke the rule."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from graders.model.events import StepEvent, Timeline
from graders.model.kinds import ENDS, READS, WRITES
from graders.report import outcomes
from graders.report.events import caller, step_taken
from graders.report.language import say, say_all
from graders.report.stale_reads import stale_read
from graders.words.templates import Template, translatable

_MOST_STEPS_RETOLD, _MOST_CAUSES = 8, 2
# Each remark is given the steps up to the one that broke the rule, and speaks of that step's caller.
_Steps = Sequence[StepEvent]
_Remarks = Iterator[str]


def explain_race(timeline: Timeline) -> list[str]:
    steps = timeline.steps if timeline.broke_step is None else timeline.steps[: timeline.broke_step + 1]
    recap = list(_recap(timeline, steps))
    if not steps[-1].lane:  # Set-up runs alone.
        return [*recap, *_left_open(steps)]
    races = _stale_read(steps) if timeline.broke_step is not None else _any_stale_read(steps)
    causes = chain(_crash(timeline.steps, len(steps)), _left_open(steps), races)
    if timeline.broke_step is None:
        return [*recap, *islice(causes, _MOST_CAUSES)]
    causes = chain(causes, _late_read(steps), _no_effect(steps))
    return [*recap, *(list(islice(causes, _MOST_CAUSES)) or _what_it_knew(timeline, steps))]


def _told(step: StepEvent) -> str:
    return step_taken(step, step.lane)


def _own(steps: _Steps) -> list[StepEvent]:
    return [step for step in steps if step.lane == steps[-1].lane]


def _recap(timeline: Timeline, steps: _Steps) -> _Remarks:
    last = steps[-1]
    name = caller(last.lane, timeline)
    if timeline.broke_step is not None:
        template = (
            # Translators: {step} is a step such as "A updated 1 row", and {steps} elsewhere is a list of them.
            translatable("The rule broke at this step: {step} ({sql}).")
            if last.detail
            else translatable("The rule broke at this step: {step}.")
        )
        facts = {"step": step_taken(last, name), "sql": last.detail, "values": last.values or None}
        yield say_all([template, translatable("Its values were {values}.")], facts)
    own = [step_taken(step, name) for step in _own(steps)][-_MOST_STEPS_RETOLD:]
    if len(own) > 1 or timeline.broke_step is None:
        yield say("These were the last steps of {caller}: {steps}.", caller=name, steps=own)


def _crash(steps: _Steps, end: int) -> _Remarks:
    """A death counts if it came before the rule broke, or if the caller that broke the rule died."""
    for index, step in enumerate(steps):
        if step.kind == "killed" and step.lane and (index < end or step.lane == steps[end - 1].lane):
            for before in _own(steps[: index + 1])[-2:-1]:
                yield say(
                    "{caller} was killed just after this step: {step}. A killed process runs no “except” or "
                    "“finally” block, and loses whatever it has not committed. The next caller knows only what was "
                    "stored, while a request that was already sent stays sent.",
                    caller=step.lane,
                    step=_told(before),
                )
            return


def _left_open(steps: _Steps) -> _Remarks:
    for step in steps:
        if step.kind in ENDS and step.kind != "killed" and step.left_open:
            template = (
                translatable("{caller} ended without committing, so its changes were lost.")
                if step.left_open == "changes"
                else translatable(
                    "{caller} ended inside its transaction. Only a commit or a rollback releases the write lock."
                )
            )
            yield say(template, caller=step.lane or say("Set-up"))
            return


def _any_stale_read(steps: _Steps) -> _Remarks:
    """With no step to blame, any caller may be the cause."""
    ends = {step.lane: index + 1 for index, step in enumerate(steps) if step.lane}
    return islice(chain.from_iterable(_stale_read(steps[:end]) for end in sorted(ends.values(), reverse=True)), 1)


def _stale_read(steps: _Steps) -> _Remarks:
    if stale := stale_read(steps):
        yield say(
            "Look at these three steps, in this order: {steps}. Another caller can run between any two of your steps, "
            "and you see its work only once that is stored. So {caller} could not rely on what it had read ({sql}). "
            "A single statement or a lock must cover both the reading and the acting.",
            steps=[_told(each) for each in stale.steps],
            caller=stale.read.lane,
            sql=stale.read.detail,
        )


def _late_read(steps: _Steps) -> _Remarks:
    read = steps[-1]
    changes = [step for step in steps if step.is_change and step.subject == read.subject]
    if read.kind in READS and changes and changes[-1].lane != read.lane and any(s.is_change for s in _own(steps)):
        yield say(
            "Between its own change and this read, another caller ran: {step}. Once you have committed, a read shows "
            "everybody's changes, and not only yours.",
            step=_told(changes[-1]),
        )


def _no_effect(steps: _Steps) -> _Remarks:
    """The caller's last write changed nothing, and it went on to send, or to answer without a look."""
    last, uses = steps[-1], [step for step in _own(steps) if step.kind in (*READS, *WRITES, "left_key")]
    if last.kind == "sent":
        uses = [step for step in uses if step.kind not in READS]
    # A caller that finds a key taken and then returns has most likely looked at the result.
    harmless = (*READS, "set_key") if last.kind == "returned" else READS
    if last.kind in ("sent", "returned") and uses and uses[-1].kind not in harmless and not uses[-1].rows:
        yield say(
            "This earlier step changed nothing: {step} ({sql}). That raises no error. Only its rowcount, or what the "
            "store's method returns, tells you.",
            step=_told(uses[-1]),
            sql=uses[-1].detail,
        )


def _what_it_knew(timeline: Timeline, steps: _Steps) -> _Remarks:
    """With no sign of a race, the cause lies in what the caller had to go on."""
    lane, before = steps[-1].lane, _own(steps)[:-1]
    read = next((step for step in reversed(before) if step.kind in READS), None)
    sent = next((step.attempt for step in reversed(before) if step.attempt is not None), None)
    change = next((step for step in reversed(steps) if step.lane != lane and step.is_change), None)
    # Translators: {met} is an outcome such as "a 503", always in its dictionary form.
    sentences: list[Template] = [translatable("The call was {label}."), translatable("Its last request met {met}.")]
    if read:
        sentences.append(
            translatable("Its last read ({sql}) found {found}.")
            if read.found
            else translatable("Its last read ({sql}) found nothing.")
        )
    elif not before and steps[-1].kind not in ENDS:
        sentences.append(translatable("This was its first step, so it had looked at nothing that was stored."))
    elif steps[-1].kind == "sent" and before[-1].kind in ("inserted", "updated", "deleted", "took_lock"):
        sentences.append(translatable("No commit came between its last statement and the request."))
    facts = {
        "label": next((call.label for call in timeline.calls if call.lane == lane), None),
        "met": None if sent is None else outcomes.name(timeline.attempts[sent].met),
        "sql": read and read.detail,
        "found": read and read.found,
        "change": change and _told(change),
        "statement": change and change.detail,
    }
    yield say_all(
        [*sentences, translatable("The last change by another caller was this: {change} ({statement}).")], facts
    )
