"""A check's result in words."""

from graders.model.events import Timeline
from graders.model.failures import Worded
from graders.model.source import answering_in
from graders.model.verdict import SOURCE_CHECK, CheckResult
from graders.report import exceptions, failures, races
from graders.report.language import clipped, say
from graders.report.phrases import full_title
from graders.words.writing import paragraph

_MESSAGE_CHARACTERS = 2000


def source_title() -> str:
    return say("The file loads as Python")


def title(check: CheckResult) -> str:
    with answering_in(check.language):
        if check.title:
            return full_title(check.title, check.parameters)
        return source_title() if check.name == SOURCE_CHECK else check.name


def gist(check: CheckResult) -> str:
    """Why it did not pass. Empty if it did."""
    with answering_in(check.language):
        return _gist(check)


def _gist(check: CheckResult) -> str:
    if check.passed:
        return ""
    if check.skipped:
        return say("Not run, because an earlier fault ended the submission.")
    if check.failure is None:
        return say(
            "This check is broken. You did not cause this, and you lose no points. Please tell the course's author."
        )
    raised = exceptions.explain(check.exception) if check.exception and check.exception_leads else ""
    said = clipped("\n".join(filter(None, [raised, failures.explain(check.failure)])), _MESSAGE_CHARACTERS)
    if check.preempted_line:
        switch = say(
            "This happened after a switch of threads: one was stopped just before line {line}, and the others ran "
            "meanwhile. Lines that read shared state and then act on it need one lock around them all.",
            line=check.preempted_line,
        )
        said = "\n".join([said, switch])
    if check.call:
        name, number = check.call
        return paragraph([said, say("This was in call {number} of {name}().", name=name, number=number)])
    return said


def message(check: CheckResult, timeline: Timeline | None = None) -> str:
    """The gist and, for a race, the order of steps that shows it."""
    if timeline is None or not timeline.steps or check.failure is None or isinstance(check.failure, Worded):
        return gist(check)
    return "\n".join(filter(None, [gist(check), races.step_by_step(timeline)]))


def traceback(check: CheckResult) -> str:
    if isinstance(check.failure, Worded):
        return check.failure.traceback
    return exceptions.traceback(check.exception) if check.exception else ""
