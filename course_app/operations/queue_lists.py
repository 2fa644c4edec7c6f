"""The lists on the queue's page. They name no learner, and hold only work that the viewer may see."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Row, select, true
from sqlalchemy.orm import InstrumentedAttribute

from course_app.accounts.models import User
from course_app.classes.classroom_models import Student, taught_by
from course_app.grading.models import Submission
from course_app.grading.queue.models import Job, LoggedError
from course_app.platform.storage.database import db

ROWS = 50


def next_jobs(viewer: User) -> Sequence[Row[int, int | None, str, datetime, int, str | None, datetime | None, str]]:
    """The jobs being graded, then those next in line."""
    return db.execute(
        select(Job.kind, Job.submission_id, Submission.exercise, Job.created_at, Job.attempts, Job.worker, Job.ready_at)
        .add_columns(Job.language)
        .outerjoin(Submission)
        .where(Job.result.is_(None), _is_visible_to(viewer, Job.user_id))
        .order_by(Job.worker.is_(None), Job.turn_at, Job.id)
        .limit(ROWS)
    ).all()


def failed_submissions(viewer: User) -> Sequence[Row[int, str, datetime, int]]:
    """The submissions that ended in an error, newest first."""
    columns = select(Submission.id, Submission.exercise, Submission.created_at, Submission.user_id)
    failed = columns.where(Submission.status == "error", _is_visible_to(viewer, Submission.user_id))
    return db.execute(failed.order_by(Submission.id.desc())).all()


def recent_errors(viewer: User) -> Sequence[LoggedError]:
    """A message may quote a learner's code. An error with no attempt is about a worker, and every viewer sees it."""
    shown = _is_visible_to(viewer, Submission.user_id) | LoggedError.attempt.is_(None)
    newest = select(LoggedError).outerjoin(Submission).where(shown).order_by(LoggedError.id.desc())
    return db.scalars(newest.limit(ROWS)).all()


def _is_visible_to(viewer: User, user_id: InstrumentedAttribute[int | None]) -> ColumnElement[bool]:
    if viewer.is_operator:
        return true()
    return (user_id == viewer.id) | user_id.in_(select(Student.user_id).where(taught_by(viewer)))
