"""Work that is waiting or under way, and what went wrong with it. A finished job leaves the table."""

from datetime import datetime
from enum import IntEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from course_app.platform.storage.compressed import CompressedText
from course_app.platform.storage.database import Base, utc_now


class Kind(IntEnum):
    """What a job is for, most urgent first."""

    SUBMISSION = 0
    RUN = 1
    REGRADE = 2


class Job(Base):
    __tablename__ = "jobs"
    __table_args__ = (Index("ix_jobs_order", "kind", "turn", "id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[int]
    turn: Mapped[int]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    submission_id: Mapped[int | None] = mapped_column(ForeignKey("submissions.id", ondelete="CASCADE"), index=True)
    regrade_id: Mapped[int | None] = mapped_column(ForeignKey("regrades.id", ondelete="CASCADE"))
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    attempts: Mapped[int] = mapped_column(default=0)  # raised by each claim, so it also tells claims apart
    ready_at: Mapped[datetime | None] = mapped_column(default=utc_now)  # set only while the job waits
    worker: Mapped[str | None] = mapped_column(index=True)
    lease_until: Mapped[datetime | None]

    # A run has no submission. It carries its own request, then its result until that is collected.
    request: Mapped[str | None] = mapped_column(CompressedText)
    result: Mapped[str | None] = mapped_column(CompressedText, info={"secret": True})


class LoggedError(Base):
    __tablename__ = "queue_errors"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=utc_now)
    cause: Mapped[str]
    worker: Mapped[str]
    submission_id: Mapped[int | None] = mapped_column(ForeignKey("submissions.id", ondelete="CASCADE"), index=True)
    attempt: Mapped[int | None]
    message: Mapped[str] = mapped_column(CompressedText, info={"secret": True})  # It may quote a hidden check.


class ServedCourse(Base):
    """One row: the version of the course that learners see. Only workers with the same version may grade."""

    __tablename__ = "served_course"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    version: Mapped[str]
