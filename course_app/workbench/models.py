"""Code that a learner has typed and not submitted."""

from datetime import datetime

from sqlalchemy import ForeignKey, Index, String
from sqlalchemy.orm import Mapped, mapped_column

from course_app.platform.storage.compressed import CompressedText
from course_app.platform.storage.database import Base, utc_now
from graders.model.source import Language


class Draft(Base):
    """The text in the editor. Each save raises the version, so a stale device cannot overwrite a newer text."""

    __tablename__ = "drafts"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    exercise: Mapped[str] = mapped_column(primary_key=True)
    language: Mapped[Language] = mapped_column(String, primary_key=True, default="python", server_default="python")
    version: Mapped[int]
    saved_at: Mapped[datetime] = mapped_column(default=utc_now, onupdate=utc_now)
    code: Mapped[str] = mapped_column(CompressedText)


class Snapshot(Base):
    """A text that a reset, a restore or a conflict pushed out of the editor."""

    __tablename__ = "snapshots"
    __table_args__ = (Index("ix_snapshots_user_exercise", "user_id", "exercise"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    exercise: Mapped[str]
    language: Mapped[Language] = mapped_column(String, server_default="python")
    reason: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    code: Mapped[str] = mapped_column(CompressedText)
