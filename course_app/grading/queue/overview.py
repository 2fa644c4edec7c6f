"""How long the queue is, and where a submission stands in it."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, func, select, tuple_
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


class Place(NamedTuple):
    is_running: bool
    ahead: int  # how many jobs are before it in line
    first_failure: str | None  # the stored partial verdict, if there is one yet


_other = aliased(Job)
_AHEAD = select(func.count()).where(tuple_(_other.turn_at, _other.id) < tuple_(Job.turn_at, Job.id))
_OF_SUBMISSION = (Job.submission_id == bindparam("submission_id")) & Job.regrade_id.is_(None)
_PLACE = select(Job.worker.is_not(None), _AHEAD.scalar_subquery(), Job.first_failure).where(_OF_SUBMISSION)
_JOB_ID = select(Job.id).where(_OF_SUBMISSION)


def place_in_queue(submission_id: int) -> Place | None:
    row = db.connection().execute(_PLACE, {"submission_id": submission_id}).first()
    return Place._make(row) if row else None


def job_of(submission_id: int) -> int | None:
    """The id of the job that will grade a submission. None once it has its verdict."""
    return db.connection().scalar(_JOB_ID, {"submission_id": submission_id})
