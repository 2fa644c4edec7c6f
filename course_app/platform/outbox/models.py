"""Messages that wait or were refused. A delivered message leaves the table."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from course_app.platform.storage.database import Base


class Message(Base):
    """The latest thing to say about one subject. See `Outgoing` for the columns that a feature fills."""

    __tablename__ = "outbox"
    __table_args__ = (
        UniqueConstraint("kind", "subject"),
        Index("ix_outbox_order", "receiver", "ready_at"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    subject: Mapped[str]
    receiver: Mapped[str]
    topic: Mapped[str] = mapped_column(index=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    payload: Mapped[dict[str, Any]] = mapped_column(JSON, info={"secret": True})
    posted_at: Mapped[datetime]
    version: Mapped[int]  # Each replacement adds one.

    ready_at: Mapped[datetime | None]  # None once it is refused
    attempts: Mapped[int]  # how many deliveries have failed
    reason: Mapped[str | None]  # why the last one failed: a value of the kind's own enum, or of `OwnReason`
    detail: Mapped[str] = mapped_column(info={"secret": True})  # the receiver's own words
    # Until then, the receiver has asked to be sent nothing at all.
    pause_until: Mapped[datetime | None] = mapped_column(index=True)

    # Set while it is being delivered. A replacement keeps both, and so waits for that delivery to end.
    lease: Mapped[str | None] = mapped_column(info={"secret": True})
    lease_until: Mapped[datetime | None]

    @property
    def is_refused(self) -> bool:
        return self.ready_at is None
