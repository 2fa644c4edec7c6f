"""One student's submissions and verdicts, for their instructor."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import defer

from course_app.classes.classroom_models import Student
from course_app.course.current import is_hidden
from course_app.grading.models import Regrade, StoredVerdict, Submission
from course_app.platform.storage.database import db


def submissions_to(student: Student, exercise: str) -> Sequence[Submission]:
    """Newest first."""
    if student.user_id is None or not exercise.isprintable() or is_hidden(exercise):
        return []
    own = select(Submission).filter_by(user_id=student.user_id, exercise=exercise)
    return db.scalars(own.options(defer(Submission.code)).order_by(Submission.id.desc())).all()


def choose_submission(
    history: Sequence[Submission], wanted_id: int | None, counted_at: datetime | None
) -> Submission | None:
    """By default the one behind the mark: the one sent at `counted_at`, or else the latest."""
    if wanted_id is not None:
        return next((submission for submission in history if submission.id == wanted_id), None)
    counted = (submission for submission in reversed(history) if submission.created_at == counted_at)
    return next(counted, history[0] if history else None)


def verdicts_of(submission: Submission) -> Sequence[StoredVerdict]:
    """Newest first, without those that a regrade has only proposed."""
    counted = StoredVerdict.regrade_id.is_(None) | Regrade.applied_at.is_not(None)
    query = select(StoredVerdict).outerjoin(Regrade).where(StoredVerdict.submission_id == submission.id, counted)
    return db.scalars(query.order_by(StoredVerdict.id.desc())).all()
