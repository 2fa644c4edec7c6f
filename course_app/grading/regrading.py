"""Grading old submissions again, behind live work. Nothing changes for anyone until the regrade is applied.

None of these functions commits.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import case, delete, func, insert, literal, select, update

from course_app.grading.models import JUDGED, Regrade, StoredVerdict, Submission
from course_app.grading.progress import refresh_progress
from course_app.grading.queue.models import Job, Kind
from course_app.grading.queue.turns import REGRADE_TURN
from course_app.platform.storage.database import UtcDateTime, db, utc_now
from course_app.platform.words import say


class RegradeRefused(ValueError):
    """The message is for the instructor."""


@dataclass(frozen=True)
class Change:
    """A learner who would gain a pass, lose one, or have passed at another time."""

    user_id: int
    passed_at_before: datetime | None
    passed_at_after: datetime | None


@dataclass(frozen=True)
class Preview:
    done: int
    total: int
    errors: int  # submissions that could not be graded again; they keep their verdicts
    changes: list[Change]

    @property
    def finished(self) -> bool:
        return self.done == self.total


def start_regrade(exercise: str, user_ids: Collection[int]) -> Regrade:
    regrade = Regrade(exercise=exercise)
    db.add(regrade)
    db.flush()
    turn = literal(REGRADE_TURN, UtcDateTime)
    # A submission that is still queued will be graded by the present checks anyway.
    graded = (
        select(literal(Kind.REGRADE.value), turn, Submission.user_id, Submission.id, literal(regrade.id))
        .add_columns(Submission.language)
        .where(Submission.exercise == exercise, Submission.user_id.in_(user_ids), Submission.status != "queued")
        .order_by(Submission.id)
    )
    columns = ["kind", "turn_at", "user_id", "submission_id", "regrade_id", "language"]
    db.execute(insert(Job).from_select(columns, graded))
    return regrade


def preview_regrade(regrade: Regrade) -> Preview:
    """What applying would change, going by the submissions graded so far. Two queries, whatever the class's size."""
    own = StoredVerdict.regrade_id == regrade.id
    done, errors, waiting = db.execute(
        select(
            func.count(),
            func.count().filter(StoredVerdict.status == "error"),
            select(func.count()).where(Job.regrade_id == regrade.id).scalar_subquery(),
        ).where(own)
    ).one()

    learners = select(Submission.user_id).join(StoredVerdict).where(own).correlate(None)
    before = func.min(case((Submission.status == "passed", Submission.created_at)))
    after = func.min(case((func.coalesce(StoredVerdict.status, Submission.status) == "passed", Submission.created_at)))
    changed = (
        select(Submission.user_id, before, after)
        .outerjoin(
            StoredVerdict, (StoredVerdict.submission_id == Submission.id) & own & StoredVerdict.status.in_(JUDGED)
        )
        .where(Submission.exercise == regrade.exercise, Submission.user_id.in_(learners))
        .group_by(Submission.user_id)
        .having(before.is_distinct_from(after))
        .order_by(Submission.user_id)
    )
    return Preview(done, done + waiting, errors, [Change(*row) for row in db.execute(changed)])


def is_outdated(regrade: Regrade, exercise_version: str) -> bool:
    """Whether any of its verdicts came from another version. A job that ended in our own error has no version."""
    other = select(StoredVerdict.id).where(StoredVerdict.exercise_version.not_in([exercise_version, ""]))
    return db.scalar(other.filter_by(regrade_id=regrade.id).limit(1)) is not None


def apply_regrade(regrade: Regrade, exercise_version: str) -> None:
    """Make the regrade's verdicts the current ones. `exercise_version` is that of the exercise as now served."""
    if db.scalar(select(Job.id).filter_by(regrade_id=regrade.id).limit(1)):
        raise RegradeRefused(say("This regrade is still running. Apply it when it has finished."))
    if is_outdated(regrade, exercise_version):
        raise RegradeRefused(say("The exercise has changed since this regrade began. Discard it and start another."))
    first = update(Regrade).filter_by(id=regrade.id, applied_at=None).values(applied_at=utc_now())
    if not db.scalar(first.returning(Regrade.id)):
        return

    judged = (StoredVerdict.regrade_id == regrade.id) & StoredVerdict.status.in_(JUDGED)
    settled = db.connection().execute(
        update(Submission)
        .where(StoredVerdict.submission_id == Submission.id, judged, Submission.status != "queued")
        .values(status=StoredVerdict.status, score=StoredVerdict.score)
        .returning(Submission.user_id)
    )
    learners = set(settled.scalars())
    regraded = select(StoredVerdict.submission_id).where(judged).correlate(None)
    db.connection().execute(
        update(StoredVerdict)
        .where(StoredVerdict.submission_id.in_(regraded))
        .values(is_current=StoredVerdict.regrade_id.is_not_distinct_from(regrade.id))
    )
    refresh_progress(db, regrade.exercise, learners, is_regrade=True)


def discard_regrade(regrade: Regrade) -> None:
    """Forget a regrade that was not applied, and stop it if it is running."""
    # A worker that finishes a job locks the job before the regrade. The same order here prevents a deadlock.
    db.execute(delete(Job).filter_by(regrade_id=regrade.id))
    if not db.scalar(delete(Regrade).filter_by(id=regrade.id, applied_at=None).returning(Regrade.id)):
        raise RegradeRefused(say("This regrade has been applied, so it is part of the record."))
