"""Which workers are alive, and which version of the course and which languages each has. Callers commit."""

from enum import Enum, auto

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from course_app.grading.queue.course_code import SERVED_VERSION
from course_app.grading.queue.jobs import LEASE
from course_app.grading.queue.models import LiveWorker
from course_app.platform.storage.database import utc_now
from graders.model.source import Language


class Support(Enum):
    READY = auto()
    PREPARING = auto()
    MISSING = auto()


def record_presence(session: Session, worker: str, course_version: str, languages: dict[Language, bool]) -> None:
    lease_until = utc_now() + LEASE
    session.merge(LiveWorker(name=worker, course_version=course_version, languages=languages, lease_until=lease_until))


def forget_worker(session: Session, worker: str) -> None:
    session.execute(delete(LiveWorker).filter_by(name=worker))


def support_for(session: Session, language: Language) -> Support:
    """Every worker has Python. While no worker is alive, nothing is known to be missing, and jobs wait as usual."""
    if language == "python":
        return Support.READY
    workers = session.scalars(select(LiveWorker.languages).where(LiveWorker.lease_until > utc_now())).all()
    if not workers or any(each.get(language) for each in workers):
        return Support.READY
    return Support.PREPARING if any(language in each for each in workers) else Support.MISSING


def any_worker_has_served_course(session: Session) -> bool:
    able = (LiveWorker.lease_until > utc_now()) & (LiveWorker.course_version == SERVED_VERSION.scalar_subquery())
    return bool(session.scalar(select(exists().where(able))))
