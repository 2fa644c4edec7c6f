"""Accounts, and the secrets that stand for them."""

import re
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column

from course_app.platform.storage.database import Base, utc_now

# How `email` ends while an account has no address of its own. No mail is ever delivered to ".invalid".
STAND_IN = re.compile(r"\.[0-9]+\.invalid$")


class User(Base):
    """`email` is a name to sign in with. It may be unverified, be a stand-in, or change. Refer to a user by `id`."""

    __tablename__ = "users"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    email: Mapped[str] = mapped_column(unique=True)
    # The address that this account lost to another, until its owner chooses a new one. See addresses.py.
    former_email: Mapped[str | None] = mapped_column(index=True)
    # Its owner has opened a link that was mailed to it, or their school has said that it is theirs.
    is_email_verified: Mapped[bool] = mapped_column(default=False, server_default=false())
    name: Mapped[str]
    password_hash: Mapped[str | None] = mapped_column(info={"secret": True})
    is_instructor: Mapped[bool] = mapped_column(default=False)
    # An instructor who also sees the whole grading queue. It opens nobody else's class.
    is_operator: Mapped[bool] = mapped_column(default=False)
    # The operator made the account, and so vouches for its address.
    vouched: Mapped[bool] = mapped_column(default=False)
    locale: Mapped[str | None]  # None until its owner chooses one
    created_at: Mapped[datetime] = mapped_column(default=utc_now)

    is_authenticated = True  # `current_user` is a User or a visitor, and this tells them apart.

    @property
    def address(self) -> str | None:
        """None if the account came from a school's system without one, or has lost it to another account."""
        return None if STAND_IN.search(self.email) else self.email


class Purpose(StrEnum):
    LOGIN = "login"
    API = "api"
    PASSWORD = "password"
    VERIFICATION = "verification"
    FIRST_INSTRUCTOR = "first-instructor"
    LTI_REGISTRATION = "lti-registration"


class Token(Base):
    """A browser's login, an API token or a one-time link. Only a digest of the secret is kept."""

    __tablename__ = "tokens"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True, info={"secret": True})
    purpose: Mapped[str]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    label: Mapped[str] = mapped_column(default="")  # For a link that was mailed, the address to which it went.
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    expires_at: Mapped[datetime | None]
