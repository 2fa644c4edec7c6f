"""The queue from outside. It names no learner, and lists only work that the viewer answers for."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Row, bindparam, func, select, true, tuple_
from sqlalchemy.orm import InstrumentedAttribute, aliased

from course_app.accounts.models import User
from course_app.classes.models import Student, taught_by
from course_app.grading.models import Submission
from course_app.grading.queue.models import Job, Kind, LoggedError
from course_app.platform.storage.database import db, utc_now

ROWS = 50


@dataclass(frozen=True)
class QueueState:
    waiting: int
    running: int
    oldest_wait: float  # seconds; regrades wait by design, and are left out
    regrades_waiting: int


def queue_state() -> QueueState:
    waiting, live = Job.ready_at.is_not(None), Job.kind != Kind.REGRADE
    count, running, oldest, regrades = db.execute(
        select(
            func.count().filter(waiting, live),
            func.count(Job.worker),
            func.min(Job.created_at).filter(waiting, live),
            func.count().filter(waiting, ~live),
        )
    ).one()
    return QueueState(count, running, (utc_now() - oldest).total_seconds() if oldest else 0.0, regrades)


def next_jobs(viewer: User) -> Sequence[Row[int, int | None, str, datetime, int, str | None, datetime | None]]:
    """Those under way, then those next in line."""
    return db.execute(
        select(Job.kind, Job.submission_id, Submission.exercise, Job.created_at, Job.attempts, Job.worker, Job.ready_at)
        .outerjoin(Submission)
        .where(Job.result.is_(None), _answers_for(viewer, Job.user_id))
        .order_by(Job.worker.is_(None), Job.kind, Job.turn, Job.id)
        .limit(ROWS)
    ).all()


def failed_submissions(viewer: User) -> Sequence[Row[int, str, datetime, int]]:
    """Those that ended in an error, newest first."""
    columns = select(Submission.id, Submission.exercise, Submission.created_at, Submission.user_id)
    failed = columns.where(Submission.status == "error", _answers_for(viewer, Submission.user_id))
    return db.execute(failed.order_by(Submission.id.desc())).all()


def recent_errors(viewer: User) -> Sequence[LoggedError]:
    """A message may quote the learner's code. One that belongs to no attempt is about a worker."""
    shown = _answers_for(viewer, Submission.user_id) | LoggedError.attempt.is_(None)
    newest = select(LoggedError).outerjoin(Submission).where(shown).order_by(LoggedError.id.desc())
    return db.scalars(newest.limit(ROWS)).all()


def _answers_for(viewer: User, user_id: InstrumentedAttribute[int | None]) -> ColumnElement[bool]:
    if viewer.is_operator:
        return true()
    return (user_id == viewer.id) | user_id.in_(select(Student.user_id).where(taught_by(viewer)))


_other = aliased(Job)
_AHEAD = select(func.count()).where(tuple_(_other.kind, _other.turn, _other.id) < tuple_(Job.kind, Job.turn, Job.id))
_PLACE = select(Job.id, Job.worker.is_not(None).label("running"), _AHEAD.scalar_subquery().label("ahead")).where(
    Job.submission_id == bindparam("submission_id"), Job.regrade_id.is_(None)
)


def place_in_queue(submission_id: int) -> Row[int, bool, int] | None:
    """The `id` of a submission's job, whether it is `running`, and how many jobs are `ahead` of it."""
    return db.connection().execute(_PLACE, {"submission_id": submission_id}).first()
