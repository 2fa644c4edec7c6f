"""Turns a violation into a check's result: the failure, and the exception and line that go with its cause."""

import re
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from graders.authoring.messages.recording import to_store
from graders.authoring.race_steps import RaceStep
from graders.authoring.record import Call, Error, Request, Run
from graders.authoring.violations import Cause, Violation
from graders.model.exceptions import Frame, LearnerException
from graders.model.failures import Assertion, Failure
from graders.model.failures.endings import RaisesAtImport
from graders.model.failures.results import UnexpectedException
from graders.model.phrases import MESSAGE_CHARACTERS
from graders.model.source import answer_language
from graders.model.text import printable
from graders.model.verdict import CheckResult

S = TypeVar("S", bound=Struct)
_AUTHORS_WORDS = ("advice", "message", "reason")  # the fields of a failure that may hold a phrase
FENCE, _INPUT = re.compile(r" {0,3}```"), re.compile(r"\b(input|getpass) *\(")


class Unloadable(Exception):
    """The learner's file cannot be used at all, so no check can run."""

    def __init__(self, failure: Failure, error: Error | None = None, line: int | None = None) -> None:
        super().__init__(failure)
        self.failure, self.error, self.line = failure, error, line

    @classmethod
    def by_raising(cls, error: Error) -> "Unloadable":
        """A failed import or a mistyped definition has to be corrected. Any other statement may not belong there."""
        line = error.frames[0][0] if error.frames else None
        is_typo = len(error.frames) == 1 and any(map(error.is_a, ("NameError", "AttributeError", "TypeError")))
        if not line or is_typo or error.is_a("ImportError"):
            return cls(UnexpectedException(), error)
        return cls(RaisesAtImport(line), error, line)


def fit_to_store(facts: S) -> S:
    """Its text may come from the learner or the author, in any length and with any characters."""

    def fitted(name: str, value: object) -> object:
        if isinstance(value, tuple):
            return tuple(fitted(name, each) for each in value)
        if isinstance(value, str):
            return (to_store if name in _AUTHORS_WORDS else printable)(value, MESSAGE_CHARACTERS)
        return value

    return replace(facts, **{name: fitted(name, value) for name, value in asdict(facts).items()})


def with_failure(
    result: CheckResult, failure: Failure, error: Error | None, line: int | None, source: str
) -> CheckResult:
    exception = _described(error, source) if error else None
    return replace(
        result,
        failure=fit_to_store(failure),
        line=line or (exception.line if exception else None),
        exception=exception,
        exception_leads=bool(error and (failure.is_about_exception or error.is_slip)),
    )


def with_violation(result: CheckResult, violation: Violation, source: str) -> CheckResult:
    cause, call = violation.at, _call_that_raised(violation)
    result = replace(result, preempted_line=violation.run.preempted_line if violation.run else None)
    error = call.error if call else None
    line = violation.line
    # A slip's own line says more than that of the request or statement before it.
    if isinstance(cause, Request | RaceStep) and not (error and error.is_slip):
        line = line or cause.line
    result = with_failure(result, violation.failure, error, line, source)
    # With nothing sent, there is no timeline to look at, and the exception is all that explains the failure.
    is_all_there_is = bool(call and not call.attempts and violation.failure.rule in ("own", "request"))
    return replace(result, exception_leads=result.exception_leads or is_all_there_is, call=_later_call(violation))


def with_libraries(result: CheckResult, libraries: tuple[str, ...]) -> CheckResult:
    if libraries and result.exception and result.exception.kind == "module":
        return replace(result, exception=replace(result.exception, libraries=libraries))
    return result


def _later_call(violation: Violation) -> tuple[str, int] | None:
    """An author's message says for itself which call it means, and so does a race's."""
    cause, run = violation.at, violation.run
    if not run or run.steps or isinstance(violation.failure, Assertion):
        return None
    call = run.calls[cause.call] if isinstance(cause, Request) and cause in run.attempts else cause
    return (call.spelled or call.name, call.number) if isinstance(call, Call) and call.number > 1 else None


def cause_to_mark(violation: Violation) -> Cause:
    """A plain `assert` names no cause. Only with one call and no race is it certain to be about that call."""
    run = violation.run
    if violation.at is None and run and len(run.calls) == 1 and not run.steps:
        return run.calls[0]
    return violation.at


def run_with(cause: Cause, crowd: list[Run]) -> Run | None:
    return next((client for client in crowd if cause in client.attempts or cause in client.calls), None)


def _call_that_raised(violation: Violation) -> Call | None:
    """The call whose exception helps to explain a failure, if any does."""
    cause, calls = violation.at, violation.run.calls if violation.run else []
    if isinstance(cause, Request | RaceStep):
        calls = calls[cause.call : cause.call + 1]
    elif isinstance(cause, Call):
        calls = [cause]
    raised = [call for call in calls if call.outcome == "raised"]
    if slips := [call for call in raised if call.error and call.error.is_slip]:
        return slips[0]
    # When a rule blames an attempt that the code went on from, an exception that came later is beside the point.
    if isinstance(cause, Request) and not any(call.attempts[-1:] == [cause] for call in raised):
        return None
    return raised[-1] if raised else None


def _described(error: Error, source: str) -> LearnerException:
    lines = source.split("\n")
    is_go = answer_language.get() == "go"
    is_in_source = error.is_a("SyntaxError") and not error.frames and not is_go
    places = [(error.fields.get("lineno"), "<module>")] if is_in_source else error.frames
    frames = tuple(
        Frame(line, printable(function, 60), printable(lines[line - 1].strip(), 200))
        for line, function in places
        if type(line) is int and 0 < line <= len(lines)
    )
    line = frames[-1].line if frames else None
    described = LearnerException(printable(error.types[0], 100), printable(error.text, 1000), line=line, frames=frames)
    if is_go:
        return replace(described, kind="panic" if error.is_slip else "returned")
    if is_in_source and (fence := next((n for n, text in enumerate(lines, 1) if FENCE.match(text)), None)):
        return replace(described, kind="fence", line=fence)
    if is_in_source and line and error.is_a("TabError"):
        return replace(described, kind="tabs")
    if is_in_source and line and (character := _foreign_character(lines[line - 1], error.fields.get("offset"))):
        return replace(described, kind="character", subject=character)
    if is_in_source:
        return replace(described, kind="syntax", subject=printable(str(error.fields.get("msg") or error.text), 300))
    if error.is_a("BdbQuit"):
        return replace(described, kind="debugger")
    if error.is_a("EOFError") and frames and _INPUT.search(frames[-1].code):
        return replace(described, kind="input")
    if error.is_a("ModuleNotFoundError"):
        return replace(described, kind="module", subject=printable(str(error.fields.get("name")), 100))
    return replace(described, kind="denied") if error.is_a("PermissionError") else described


def _foreign_character(code: str, offset: object) -> str:
    """The character that a syntax error points at, if Python accepts it nowhere outside a string."""
    character = code[offset - 1 : offset] if type(offset) is int and offset > 0 else ""
    is_known = (
        f"a{character}".isidentifier() or character in "\t\f" or (character.isascii() and character.isprintable())
    )
    return "" if is_known else character
