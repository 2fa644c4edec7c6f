"""Ways into an account other than its password."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from course_app.platform.storage.database import Base, utc_now


class Identity(Base):
    """A person, as an LMS or a sign-on provider knows them. Only the issuer and the subject say who it is."""

    __tablename__ = "identities"

    issuer: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    # What the issuer last gave as their address. It is never used to sign in.
    email: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
