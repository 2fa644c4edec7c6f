"""What a merge does where both accounts have a row with the same key. No rule loses a learner's work."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from sqlalchemy import String, cast, delete, select, update
from sqlalchemy.orm import aliased

from course_app.accounts.models import User
from course_app.classes.classroom_models import Role, Student, Teacher
from course_app.classes.grades.models import KeptPass
from course_app.classes.merging import merge_students, settle_classes
from course_app.grading.models import Progress, Submission
from course_app.grading.progress import refresh_progress
from course_app.grading.queue.models import CpuDebt
from course_app.platform.storage.database import Base, db
from course_app.reading.models import SolvedQuiz
from course_app.workbench.models import Draft, Snapshot

Row = TypeVar("Row", bound=Base)
Rule = Callable[[User, User], None]  # It takes the account that stays, then the one that is absorbed.


def derive_again(user: User) -> None:
    """Recompute what is derived from the work, now that one account has all of it."""
    settle_classes(user)
    for exercise in db.scalars(select(Submission.exercise).filter_by(user_id=user.id).distinct()).all():
        refresh_progress(db, exercise, [user.id])


def _pairs(model: type[Row], kept: User, absorbed: User) -> Iterator[tuple[Row, Row]]:
    """Rows of the two accounts whose primary keys differ only in the account."""
    names = [column.name for column in model.__table__.primary_key if column.name != "user_id"]
    ours, theirs = (
        {
            tuple(getattr(row, name) for name in names): row
            for row in db.scalars(select(model).filter_by(user_id=user.id))
        }
        for user in (kept, absorbed)
    )
    return ((ours[key], theirs[key]) for key in ours.keys() & theirs.keys())


def _keep_least(model: type[Row], rank: Callable[[Row], Any]) -> Rule:
    def rule(kept: User, absorbed: User) -> None:
        for pair in _pairs(model, kept, absorbed):
            db.delete(max(pair, key=rank))

    return rule


def _keep_older_draft_as_snapshot(kept: User, absorbed: User) -> None:
    for pair in _pairs(Draft, kept, absorbed):
        older, newer = sorted(pair, key=lambda draft: draft.saved_at)
        if older.code != newer.code:
            text = {"exercise": older.exercise, "language": older.language, "code": older.code}
            db.add(Snapshot(user_id=kept.id, reason="conflict", **text))
        newer.version = older.version + newer.version  # An editor that is open on either must not overwrite it.
        db.delete(older)


def _renew_shared_keys(kept: User, absorbed: User) -> None:
    ours = aliased(Submission)
    shared = Submission.idempotency_key.in_(select(ours.idempotency_key).filter_by(user_id=kept.id))
    renewed = Submission.idempotency_key + "/merged/" + cast(Submission.id, String)
    db.execute(update(Submission).filter_by(user_id=absorbed.id).where(shared).values(idempotency_key=renewed))


def _forget_progress(_kept: User, absorbed: User) -> None:
    db.execute(delete(Progress).filter_by(user_id=absorbed.id))


RULES: dict[type[Base], Rule] = {
    Submission: _renew_shared_keys,
    Progress: _forget_progress,
    Draft: _keep_older_draft_as_snapshot,
    SolvedQuiz: _keep_least(SolvedQuiz, lambda quiz: quiz.solved_at),
    CpuDebt: _keep_least(CpuDebt, lambda debt: -debt.repaid_at.timestamp()),
    KeptPass: _keep_least(KeptPass, lambda kept_pass: kept_pass.passed_at),
    Teacher: _keep_least(Teacher, lambda teacher: teacher.role != Role.INSTRUCTOR),
    Student: merge_students,
}
