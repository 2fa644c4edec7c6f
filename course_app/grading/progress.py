"""Who has passed what. Pages read the `progress` table, whose size does not grow with the number of submissions."""

from collections.abc import Collection
from datetime import datetime

from blinker import Signal
from sqlalchemy import Integer, Select, bindparam, case, delete, func, insert, select
from sqlalchemy.orm import Session

from course_app.accounts.models import User
from course_app.grading.models import JUDGED, FailedCheck, Progress, StoredVerdict, Submission
from course_app.platform.storage.database import db

# Sent with the session, `exercise`, `user_ids` and `is_regrade`, in the transaction that stores the verdicts.
progress_changed = Signal()

_STATES = select(Progress.exercise, Progress.passed_at.is_not(None)).where(Progress.user_id == bindparam("user_id"))


def exercise_states(user_id: int) -> dict[str, str]:
    """Each exercise that the learner has tried, as "passed" or "attempted"."""
    rows = db.execute(_STATES, {"user_id": user_id})
    return {exercise: "passed" if passed else "attempted" for exercise, passed in rows}


def progress_by_exercise(user_id: int) -> dict[str, Progress]:
    return {row.exercise: row for row in db.scalars(select(Progress).filter_by(user_id=user_id))}


def latest_failures() -> Select[int, str, str]:
    """A query for (user_id, exercise, name): the checks that each learner's latest submission fails."""
    return select(Progress.user_id, Progress.exercise, FailedCheck.name).select_from(
        Progress.__table__.join(
            StoredVerdict, (StoredVerdict.submission_id == Progress.last_submission_id) & StoredVerdict.is_current
        ).join(FailedCheck, FailedCheck.verdict_id == StoredVerdict.id)
    )


_PASSED_AT = func.min(case((Submission.status == "passed", Submission.created_at)))


def best_results() -> Select[int, str, float, datetime | None]:
    """A query for (user_id, exercise, best score, time of the first pass), to be narrowed to some submissions."""
    results = select(Submission.user_id, Submission.exercise, func.max(Submission.score), _PASSED_AT)
    return results.where(Submission.status.in_(JUDGED)).group_by(Submission.user_id, Submission.exercise)


_USERS = bindparam("user_ids", type_=Integer, expanding=True)
_LOCK = select(User.id).where(User.id.in_(_USERS)).order_by(User.id).with_for_update(key_share=True)
_FORGET = delete(Progress).where(Progress.user_id.in_(_USERS), Progress.exercise == bindparam("exercise_id"))
_SUMMARISE = insert(Progress).from_select(
    ["user_id", "exercise", "attempts", "best_score", "passed_at", "last_submitted_at", "last_submission_id"],
    select(
        Submission.user_id,
        Submission.exercise,
        func.count(),
        func.max(Submission.score),
        _PASSED_AT,
        func.max(Submission.created_at),
        func.max(Submission.id),
    )
    .where(Submission.user_id.in_(_USERS), Submission.exercise == bindparam("exercise_id"))
    .where(Submission.status.in_(JUDGED))
    .group_by(Submission.user_id, Submission.exercise),
)


def refresh_progress(session: Session, exercise: str, user_ids: Collection[int], *, is_regrade: bool = False) -> None:
    """Derive the rows afresh, so the order in which verdicts arrive cannot matter."""
    # Without the lock, two workers on one learner's submissions would each miss the other's verdict.
    lock_learners(session, user_ids)
    for statement in (_FORGET, _SUMMARISE):
        session.connection().execute(statement, {"user_ids": list(user_ids), "exercise_id": exercise})
    progress_changed.send(session, exercise=exercise, user_ids=user_ids, is_regrade=is_regrade)


def lock_learners(session: Session, user_ids: Collection[int]) -> None:
    """Keep other writers of these learners' work waiting until the commit. SQLite has only one writer anyway."""
    if (connection := session.connection()).dialect.name != "sqlite":
        connection.execute(_LOCK, {"user_ids": list(user_ids)})
