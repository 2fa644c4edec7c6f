"""When an attempt goes wrong: log its cause, try the job again, and give up in the end. Callers commit."""

import logging
import random
from datetime import timedelta
from enum import StrEnum

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.orm import Session

from course_app.grading.models import Submission
from course_app.grading.queue.jobs import CLAIM_COLUMNS, Claim, enqueue, finish, update_claimed
from course_app.grading.queue.models import Job, Kind, LiveWorker, LoggedError
from course_app.grading.queue.presence import forget_worker
from course_app.platform.storage.database import utc_now
from graders.model.defects import GaveUp
from graders.model.verdict import Verdict

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 5
MAX_MESSAGE_CHARACTERS = 4000
RUNS_KEPT = timedelta(minutes=5)
ERRORS_KEPT = timedelta(days=30)
MAX_ERRORS = 10_000  # A learner who can break a check can add errors at will.


class ErrorCause(StrEnum):
    """The values are stored in the database, so they must not be reworded."""

    PLATFORM = "platform fault"
    WORKER_LOST = "worker lost"
    BROKEN_CHECK = "broken check"
    OTHER_COURSE = "other course version"


def log_error(session: Session, cause: ErrorCause, message: str, worker: str, claim: Claim | None = None) -> None:
    submission_id, attempt = (claim.submission_id, claim.attempt) if claim else (None, None)
    # The message may quote the learner's code, so it stays out of the process log.
    log.warning("%s: worker %s, submission %s, attempt %s", cause, worker, submission_id, attempt)
    text = message[-MAX_MESSAGE_CHARACTERS:].encode(errors="replace").decode()
    session.add(LoggedError(cause=cause, message=text, worker=worker, submission_id=submission_id, attempt=attempt))


def backoff(attempt: int) -> timedelta:
    """Up to 1, 2, 4 and 8 seconds, with equal jitter."""
    return timedelta(seconds=2 ** (attempt - 1) * random.uniform(0.5, 1))


def give_back(session: Session, claim: Claim, cause: ErrorCause, message: str) -> None:
    """Schedule another attempt or, after the last, end the job with an error that costs the learner nothing."""
    if claim.attempt < MAX_ATTEMPTS:
        held = update_claimed(
            session, claim, worker=None, lease_until=None, ready_at=utc_now() + backoff(claim.attempt)
        )
    else:
        verdict = Verdict.not_judged(GaveUp(claim.attempt))
        held = finish(session, claim, verdict, exercise_version="")
    if held:
        log_error(session, cause, message, claim.worker, claim)


def recover_expired(session: Session) -> None:
    _recover(session, Job.lease_until < utc_now(), "The worker's lease ran out.")


def recover_from_worker(session: Session, worker: str, exit_code: int) -> None:
    _recover(session, Job.worker == worker, f"The worker ended with exit code {exit_code}.")
    forget_worker(session, worker)


def recover_all(session: Session) -> None:
    """For a server that is starting its own workers. Every worker that held a lease before is gone."""
    _recover(session, Job.worker.is_not(None), "The server stopped in mid-grade.")
    session.execute(delete(LiveWorker))


def _recover(session: Session, which: ColumnElement[bool], message: str) -> None:
    for row in session.execute(select(*CLAIM_COLUMNS).where(Job.worker.is_not(None), which).order_by(Job.id)).all():
        give_back(session, Claim._make(row), ErrorCause.WORKER_LOST, message)


def forget_old(session: Session) -> None:
    """Drop runs whose web process died before collecting them, dead workers and old errors."""
    session.execute(delete(Job).where(Job.kind == Kind.RUN, Job.created_at < utc_now() - RUNS_KEPT))
    session.execute(delete(LiveWorker).where(LiveWorker.lease_until < utc_now()))
    newest = select(func.max(LoggedError.id)).scalar_subquery()
    is_old = (LoggedError.at < utc_now() - ERRORS_KEPT) | (LoggedError.id <= newest - MAX_ERRORS)
    session.execute(delete(LoggedError).where(is_old))


def run_again(session: Session, submission_id: int) -> bool:
    """Queue a submission that ended in an error. False if it is in any other state."""
    failed = update(Submission).filter_by(id=submission_id, status="error").values(status="queued")
    if (row := session.connection().execute(failed.returning(Submission.user_id, Submission.language)).first()) is None:
        return False
    enqueue(session, Kind.SUBMISSION, row.user_id, language=row.language, submission_id=submission_id)
    return True
