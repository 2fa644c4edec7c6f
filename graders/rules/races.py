"""Rules about callers that meet in a database or a store."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from graders.authoring.race_steps import RaceStep
from graders.authoring.record import Call, Request, Run
from graders.authoring.violations import Violation
from graders.model.failures import races
from graders.model.failures.results import UnexpectedException
from graders.rules.calls import raises, shown

_LIBRARY_ERRORS = ("OSError", "HTTPError", "HTTPException", "ClientError", "RetryError")


def rows(run: Run, table: str, *columns: str) -> list[tuple[Any, ...]]:
    """These columns of the table's committed rows."""
    return [tuple(row[column] for column in columns) for row in run.tables[table]]


def steps_of(run: Run, call: Call) -> list[RaceStep]:
    return [step for step in run.steps if run.calls[step.call] is call]


def lasting_changes(steps: Sequence[RaceStep]) -> list[RaceStep]:
    """The steps that changed a row or a key, without those that were rolled back or never committed."""
    undoing: set[int] = set()  # Going backwards: the callers whose open transaction was never committed.
    lasting = []
    for step in reversed(steps):
        if step.kind == "rolled_back" or step.left_open:
            undoing.add(step.call)
        elif step.kind == "committed":
            undoing.discard(step.call)
        elif step.is_change and not (step.is_sql and step.call in undoing):
            lasting.append(step)
    return lasting[::-1]


def last_change(run: Run, subject: str, *, by: Call | None = None) -> RaceStep | None:
    """The last step that changed this table or key for good, to mark as the cause of a wrong state."""
    changes = lasting_changes(run.steps if by is None else steps_of(run, by))
    return next((step for step in reversed(changes) if step.subject == subject), None)


def no_call_raises(run: Run) -> None:
    """Every caller returned, or was killed."""
    for call in run.calls:
        if call.error:
            raise unexpected_exception(run, call)


def unexpected_exception(run: Run, call: Call) -> Violation:
    """If the database caused the exception, the statement that failed is to blame."""
    own = steps_of(run, call)
    for index, step in reversed(list(enumerate(own))):
        if step.kind == "hit_constraint" and call.error and call.error.is_a("IntegrityError"):
            return Violation(races.UnhandledConflict(), step)
        if step.kind == "found_locked" and call.error and call.error.is_a("OperationalError"):
            return Violation(races.UnhandledLock(waited=own[index - 1].kind == "waited_for_lock"), step)
    return Violation(UnexpectedException(), call)


def answers(run: Run, *expected: object, advice: str = "") -> None:
    """The callers, in the order in which they started, returned these values. `...` stands for any ending."""
    callers = [call for call in run.calls if call.lane or not run.steps]  # in a race, set-up has no lane
    for call, value in zip(callers, expected, strict=True):
        if value is not ... and (call.error or call.result != value):
            got = shown(call.error or call.result)
            raise Violation(races.WrongAnswer(call.lane, got, shown(value), bool(call.error), advice=advice), call)


def no_lock_across_requests(run: Run) -> None:
    for request in run.requests:
        if request.in_transaction:
            raise Violation(races.LockHeldAcrossRequest(run.calls[request.call].lane), request)


def no_lock_left_held(run: Run) -> None:
    """No caller returned or raised while it held the write lock."""
    for call in run.calls:
        if call.in_transaction and call.outcome != "killed":
            raise Violation(races.LockLeftHeld(call.lane), call)


def lets_error_through(call: Call, helper: str, advice: str = "") -> None:
    """The call's request failed, and it raised what the HTTP library or the learner's function `helper` raised."""
    raises(call, advice=advice)
    error, last = call.error, call.attempts[-1]
    assert error is not None
    if any(map(error.is_a, _LIBRARY_ERRORS)) or any(function == helper for _, function in error.frames):
        return
    # Code that sends the request itself, with no helper, has to raise its own error for a status.
    if error.is_slip or error.cause or last.outcome != "response":
        raise Violation(races.ErrorReplaced(call.lane, last.met, shown(error), advice=advice), call)


def one_at_a_time(requests: Sequence[Request], advice: str) -> None:
    """Each of these requests had ended before the next began."""
    for earlier, later in pairwise(requests):
        if later.at < earlier.ended:
            facts = later.number, later.at, earlier.number, earlier.at, earlier.ended
            raise Violation(races.RequestsOverlapped(*facts, advice=advice), later)
