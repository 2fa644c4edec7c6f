"""Submissions, every verdict they were given, and the summary that pages read instead of them.

Exercises are named by id and not by foreign key, so no change to the course can delete anyone's work.
"""

from datetime import datetime
from uuid import uuid4

from sqlalchemy import ForeignKey, Index, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from course_app.platform.storage.compressed import CompressedText
from course_app.platform.storage.database import Base, utc_now
from graders.model.source import Language
from graders.model.stored import decode_verdict
from graders.model.verdict import Verdict
from graders.report.presentation import present

# The statuses that say something about the learner's code. An "error" is ours and costs them nothing.
JUDGED = ("passed", "failed")


class Submission(Base):
    __tablename__ = "submissions"
    __table_args__ = (
        UniqueConstraint("user_id", "idempotency_key"),
        Index("ix_submissions_user_exercise", "user_id", "exercise"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    exercise: Mapped[str]
    language: Mapped[Language] = mapped_column(String, server_default="python")
    idempotency_key: Mapped[str] = mapped_column(default=lambda: uuid4().hex)
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    status: Mapped[str] = mapped_column(default="queued", index=True)  # Once graded, its verdict's status.
    score: Mapped[float] = mapped_column(default=0.0)
    code: Mapped[str] = mapped_column(CompressedText)

    current: Mapped["StoredVerdict | None"] = relationship(
        primaryjoin="and_(StoredVerdict.submission_id == Submission.id, StoredVerdict.is_current)", viewonly=True
    )


class Regrade(Base):
    """Some submissions graded again. Its verdicts count only once it is applied."""

    __tablename__ = "regrades"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    exercise: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    applied_at: Mapped[datetime | None]


class StoredVerdict(Base):
    __tablename__ = "verdicts"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id", ondelete="CASCADE"), index=True)
    regrade_id: Mapped[int | None] = mapped_column(ForeignKey("regrades.id", ondelete="CASCADE"), index=True)
    is_current: Mapped[bool]
    exercise_version: Mapped[str]
    graded_at: Mapped[datetime] = mapped_column(default=utc_now)
    status: Mapped[str]
    score: Mapped[float]
    body: Mapped[str] = mapped_column(
        CompressedText, info={"export": lambda body: present(decode_verdict(body).for_learner())}
    )

    @property
    def verdict(self) -> Verdict:
        return decode_verdict(self.body)


class FailedCheck(Base):
    """A check that ran and failed, for counting without unpacking verdicts."""

    __tablename__ = "failed_checks"
    __table_args__ = ({"sqlite_with_rowid": False},)

    verdict_id: Mapped[int] = mapped_column(ForeignKey("verdicts.id", ondelete="CASCADE"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)


class Progress(Base):
    """One learner on one exercise, derived from their judged submissions. Times are those of submission."""

    __tablename__ = "progress"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    exercise: Mapped[str] = mapped_column(primary_key=True)
    attempts: Mapped[int]
    best_score: Mapped[float]
    passed_at: Mapped[datetime | None]
    last_submitted_at: Mapped[datetime]
    last_submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id", ondelete="CASCADE"), index=True)
