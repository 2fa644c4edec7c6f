"""Rules about callers that meet in a database or a store."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from graders.authoring.race_steps import RaceStep
from graders.authoring.record import Call, Request, Run
from graders.authoring.violations import Violation
from graders.model.failures import races
from graders.model.failures.results import UnexpectedException
from graders.rules.calls import shown


def rows(run: Run, table: str, *columns: str) -> list[tuple[Any, ...]]:
    """These columns of the table's committed rows."""
    return [tuple(row[column] for column in columns) for row in run.tables[table]]


def last_change(run: Run, subject: str) -> RaceStep | None:
    """The last step that changed this table or key, to mark as the cause of a wrong final state."""
    return next((step for step in reversed(run.steps) if step.is_change and step.subject == subject), None)


def no_call_raises(run: Run) -> None:
    """Every caller returned, or was killed."""
    for call in run.calls:
        if call.error:
            raise _explained(run, call)


def _explained(run: Run, call: Call) -> Violation:
    """If the database caused the exception, the statement that failed is to blame."""
    own = [step for step in run.steps if run.calls[step.call] is call]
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


def one_at_a_time(requests: Sequence[Request], advice: str) -> None:
    """Each of these requests had ended before the next began."""
    for earlier, later in pairwise(requests):
        if later.at < earlier.ended:
            facts = later.number, later.at, earlier.number, earlier.at, earlier.ended
            raise Violation(races.RequestsOverlapped(*facts, advice=advice), later)
