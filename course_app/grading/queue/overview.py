"""How long the queue is, and where a submission stands in it."""

from dataclasses import dataclass

from sqlalchemy import Row, bindparam, func, select, tuple_
from sqlalchemy.orm import aliased

from course_app.grading.queue.models import Job, Kind
from course_app.platform.storage.database import db, utc_now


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


_other = aliased(Job)
_AHEAD = select(func.count()).where(tuple_(_other.kind, _other.turn, _other.id) < tuple_(Job.kind, Job.turn, Job.id))
_PLACE = select(Job.id, Job.worker.is_not(None).label("running"), _AHEAD.scalar_subquery().label("ahead")).where(
    Job.submission_id == bindparam("submission_id"), Job.regrade_id.is_(None)
)


def place_in_queue(submission_id: int) -> Row[int, bool, int] | None:
    """The `id` of a submission's job, whether it is `running`, and how many jobs are `ahead` of it."""
    return db.connection().execute(_PLACE, {"submission_id": submission_id}).first()
