"""Work that is waiting or under way, and what went wrong with it. A finished job leaves the table."""

from datetime import datetime
from enum import IntEnum

from sqlalchemy import JSON, ForeignKey, Index, String
from sqlalchemy.orm import Mapped, mapped_column

from course_app.platform.storage.compressed import CompressedText
from course_app.platform.storage.database import Base, utc_now
from graders.model.source import Language


class Kind(IntEnum):
    """What a job is for."""

    SUBMISSION = 0
    RUN = 1
    REGRADE = 2


class Job(Base):
    __tablename__ = "jobs"
    __table_args__ = (Index("ix_jobs_order", "turn_at", "id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[int]
    language: Mapped[Language] = mapped_column(String, server_default="python")
    turn_at: Mapped[datetime]  # its place in line: see `turns`
    is_slow: Mapped[bool] = mapped_column(default=False)  # It, or another job of its owner's, has been set aside.
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    submission_id: Mapped[int | None] = mapped_column(ForeignKey("submissions.id", ondelete="CASCADE"), index=True)
    regrade_id: Mapped[int | None] = mapped_column(ForeignKey("regrades.id", ondelete="CASCADE"))
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    attempts: Mapped[int] = mapped_column(default=0)  # Each claim adds one, so it also tells claims apart.
    ready_at: Mapped[datetime | None] = mapped_column(default=utc_now)  # set only while the job waits
    worker: Mapped[str | None] = mapped_column(index=True)
    lease_until: Mapped[datetime | None]
    first_failure: Mapped[str | None] = mapped_column(CompressedText, info={"secret": True})  # a partial verdict

    # A run has no submission. Its job holds its request, and then its verdict until the web process collects that.
    request: Mapped[str | None] = mapped_column(CompressedText)
    result: Mapped[str | None] = mapped_column(CompressedText, info={"secret": True})


class CpuDebt(Base):
    """How much of the workers' time an account has used lately: see `turns`."""

    __tablename__ = "cpu_debts"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    repaid_at: Mapped[datetime]


class LiveWorker(Base):
    """A worker counts as alive until its lease runs out."""

    __tablename__ = "live_workers"

    name: Mapped[str] = mapped_column(primary_key=True)
    course_version: Mapped[str]
    languages: Mapped[dict[Language, bool]] = mapped_column(JSON, server_default="{}")  # installed, and whether ready
    lease_until: Mapped[datetime]


class LoggedError(Base):
    __tablename__ = "queue_errors"
    __table_args__ = ({"sqlite_autoincrement": True},)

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
