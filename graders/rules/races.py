"""Rules about callers that meet in a database or a store."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from graders.authoring.record import Error, Request, Run
from graders.judge import diagnosis
from graders.model.text import printable
from graders.report.quantities import number
from graders.rules.calls import fail


def rows(run: Run, table: str, *columns: str) -> list[tuple[Any, ...]]:
    """These columns of the table's committed rows."""
    return [tuple(row[column] for column in columns) for row in run.tables[table]]


def _advice(error: Error) -> str:
    if error.is_a("IntegrityError"):
        return "The database refused the row, and the caller got a crash for an answer. Expect the conflict."
    if "database is locked" in error.text:
        return (
            "A writer waits 5 s for the lock, and not at all if its transaction has already read. "
            "Keep transactions short, and open one that reads first with BEGIN IMMEDIATE."
        )
    return ""


def no_call_raises(run: Run) -> None:
    """Every caller returned, or was killed."""
    for call in run.calls:
        if call.error:
            fail(f"{diagnosis.exception(call.error)}\n{_advice(call.error)}".strip(), call.ended)


def answers(run: Run, *expected: object, advice: str = "") -> None:
    """The callers, in the order in which they started, returned these values. `...` stands for any ending."""
    callers = [call for call in run.calls if call.lane != "Set-up"]
    for call, value in zip(callers, expected, strict=True):
        if value is not ... and (call.error or call.result != value):
            ending = f"raised {call.error!r}" if call.error else f"returned {call.result!r}"
            fail(
                f"Caller {call.lane} {printable(ending, 200)}, where {value!r} was expected. {advice}".strip(),
                call.ended,
            )


def no_lock_across_requests(run: Run) -> None:
    for request in run.requests:
        if request.in_transaction:
            fail(
                f"Caller {run.calls[request.call].lane} sent its request while it held the database's write lock, "
                "so every other writer had to wait for the reply. Commit before you send.",
                request,
            )


def one_at_a_time(requests: Sequence[Request], advice: str) -> None:
    """Each of these requests had ended before the next began."""
    for earlier, later in pairwise(requests):
        if later.at < earlier.ended:
            fail(
                f"Request {later.number} was sent at {number(later.at)} s, while request {earlier.number} was under "
                f"way (from {number(earlier.at)} s to {number(earlier.ended)} s). {advice}",
                later,
            )
