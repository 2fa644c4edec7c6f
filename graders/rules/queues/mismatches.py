"""How a task's row and log differ from where it should stand, and which statement is to blame."""

import math

from graders.authoring.race_steps import RaceStep
from graders.authoring.record import Call
from graders.authoring.violations import Cause, Violation
from graders.model.failures import tasks as failures
from graders.rules.calls import shown
from graders.rules.queues.cases import failed_attempts
from graders.rules.queues.rows import StoredTask
from graders.rules.queues.standings import TOLERANCE, TaskStanding
from graders.rules.queues.terms import Terms


def mismatch(terms: Terms, stored: StoredTask, standing: TaskStanding, worker: Call) -> Violation | None:
    if standing.state == "running" and terms.lease:
        return None  # How a lease is stored is up to the code.
    return _in_row(terms, stored, standing, worker) or _in_log(terms, stored, standing, worker)


def _in_row(terms: Terms, stored: StoredTask, standing: TaskStanding, worker: Call) -> Violation | None:
    row, attempt = stored.row, standing.attempt
    cause: Cause = stored.row_writes[-1] if stored.row_writes else worker
    met = attempt.met if attempt and attempt.outcome != "waiting" else None
    if row["state"] != standing.state:
        is_last = standing.attempts >= terms.attempts
        facts = row["id"], shown(row["state"]), standing.state, standing.attempts, met, is_last
        # A task that is still running shows a write that is missing, and not one that is wrong.
        return Violation(failures.WrongTaskState(*facts), worker if row["state"] == "running" else cause)
    if row["attempts"] != standing.attempts:
        # A dead worker may have claimed it together with another task.
        claim = _claim_without_request(stored) if row["attempts"] == standing.attempts + 1 else None
        failure = failures.WrongAttemptCount(row["id"], shown(row["attempts"]), standing.attempts, claim is not None)
        return Violation(failure, claim or cause)
    if standing.state != "pending":
        return None
    if not isinstance(row["run_at"], float | int) or math.isinf(row["run_at"]):
        return Violation(failures.DueTimeNotNumber(row["id"], shown(row["run_at"])), cause)
    due, start = round(row["run_at"] - stored.run.started_at, 3), attempt.ended if attempt else 0
    if not standing.earliest - TOLERANCE <= due <= standing.latest + TOLERANCE:
        waits = due - start, standing.earliest - start, standing.latest - start
        return Violation(failures.WrongDueTime(row["id"], standing.attempts, met, *waits), cause)
    return None


def _in_log(terms: Terms, stored: StoredTask, standing: TaskStanding, worker: Call) -> Violation | None:
    expected = failed_attempts(standing.state, standing.attempts)
    last_write: Cause = stored.log_writes[-1] if stored.log_writes else worker
    if stored.logged != expected:
        is_short = len(stored.logged) < len(expected) and not any(each.kind == "deleted" for each in stored.log_writes)
        missing = next((number for number in expected if number not in stored.logged), 0)
        cause = _write_that_ended(stored, missing) if is_short else None
        return Violation(failures.WrongLog(stored.id, str(stored.logged), str(expected)), cause or last_write)
    for row in stored.log if terms.names_errors else ():
        if attempt := stored.attempts.get(row["attempt"]):
            status = str(attempt.status) if attempt.outcome == "response" else ""
            if not row["error"] or status not in str(row["error"]):
                failure = failures.ErrorNotNamed(stored.id, row["attempt"], attempt.met, shown(row["error"]))
                return Violation(failure, last_write)
    return None


def _write_that_ended(stored: StoredTask, number: int) -> Cause:
    """The first change to the row after this attempt, which should have been committed together with its error."""
    if attempt := stored.attempts.get(number):
        return next((write for write in stored.row_writes if write.attempts_before >= attempt.number), None)
    claim = _claim_without_request(stored)
    return next((write for write in stored.row_writes if claim and write.at > claim.at), None)


def _claim_without_request(stored: StoredTask) -> RaceStep | None:
    """The last write to the row by a worker that was killed before it sent this task."""
    senders = {attempt.call for attempt in stored.attempts.values()}
    unsent = [write for write in reversed(stored.row_writes) if write.call not in senders]
    return next((write for write in unsent if stored.run.calls[write.call].outcome == "killed"), None)
