"""Which workers are alive, and which version of the course each has. Callers commit."""

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from course_app.grading.queue.course_code import SERVED_VERSION
from course_app.grading.queue.jobs import LEASE
from course_app.grading.queue.models import LiveWorker
from course_app.platform.storage.database import utc_now


def record_presence(session: Session, worker: str, course_version: str) -> None:
    session.merge(LiveWorker(name=worker, course_version=course_version, lease_until=utc_now() + LEASE))


def forget_worker(session: Session, worker: str) -> None:
    session.execute(delete(LiveWorker).filter_by(name=worker))


def any_worker_has_served_course(session: Session) -> bool:
    able = (LiveWorker.lease_until > utc_now()) & (LiveWorker.course_version == SERVED_VERSION.scalar_subquery())
    return bool(session.scalar(select(exists().where(able))))
