"""Platforms, their courses and people, and what their gradebooks have been told."""

from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import JSON, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from course_app.classes.classroom_models import Classroom
from course_app.classes.models import Assignment
from course_app.platform.storage.database import Base, utc_now


class Platform(Base):
    """One registration with an LMS. Schools on a hosted LMS share an issuer, and differ in their client ids."""

    __tablename__ = "lti_platforms"
    __table_args__ = (UniqueConstraint("issuer", "client_id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    issuer: Mapped[str]
    client_id: Mapped[str]
    deployments: Mapped[list[str]] = mapped_column(JSON)  # An empty list admits every deployment.
    auth_url: Mapped[str]
    token_url: Mapped[str]
    jwks_url: Mapped[str]
    audience: Mapped[str]  # whom our requests for an access token are addressed to

    @property
    def host(self) -> str:
        return urlsplit(self.auth_url).hostname or self.issuer


class SigningKey(Base):
    __tablename__ = "lti_keys"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    pem: Mapped[str] = mapped_column(info={"secret": True})


class AcceptedLaunch(Base):
    """A launch that passed every check. The row refuses a second use, and serves the pages that follow the launch."""

    __tablename__ = "lti_launches"

    state: Mapped[str] = mapped_column(primary_key=True, info={"secret": True})
    platform_id: Mapped[int] = mapped_column(ForeignKey("lti_platforms.id", ondelete="CASCADE"))
    claims: Mapped[dict[str, Any]] = mapped_column(JSON, info={"secret": True})
    # None until the launch has signed its browser in.
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    expires_at: Mapped[datetime] = mapped_column(index=True)

    platform: Mapped[Platform] = relationship(viewonly=True)


class Context(Base):
    """A course of the LMS, and the class that it is linked to. Several may share one class."""

    __tablename__ = "lti_contexts"
    __table_args__ = (UniqueConstraint("platform_id", "deployment", "lms_id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    platform_id: Mapped[int] = mapped_column(ForeignKey("lti_platforms.id", ondelete="CASCADE"))
    deployment: Mapped[str]
    lms_id: Mapped[str]
    title: Mapped[str] = mapped_column(info={"exported_as": "lms_course"})
    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id", ondelete="CASCADE"), index=True)
    members_url: Mapped[str | None]
    columns_url: Mapped[str | None]
    may_add_columns: Mapped[bool] = mapped_column(default=False)
    roster_asked_at: Mapped[datetime | None]
    roster_read_at: Mapped[datetime | None]

    platform: Mapped[Platform] = relationship(viewonly=True)
    classroom: Mapped[Classroom] = relationship(viewonly=True)


class Member(Base):
    """A person in a course of the LMS. Until they have an account, only a line of the roster stands for them."""

    __tablename__ = "lti_members"
    __table_args__ = (UniqueConstraint("context_id", "subject"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    context_id: Mapped[int] = mapped_column(ForeignKey("lti_contexts.id", ondelete="CASCADE"))
    subject: Mapped[str]
    name: Mapped[str]
    role: Mapped[str | None]  # the `Role` that the LMS last gave them. None once they have left its course.
    # Whether a roster has named them. An administrator can launch without being on it, and so cannot leave it.
    was_on_roster: Mapped[bool] = mapped_column(default=False)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    student_id: Mapped[int | None] = mapped_column(ForeignKey("students.id", ondelete="SET NULL"), index=True)


class GradeColumn(Base):
    """A column of the LMS's gradebook (a line item) that gets an assignment's scores."""

    __tablename__ = "lti_columns"
    __table_args__ = (UniqueConstraint("assignment_id", "context_id", "url"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    context_id: Mapped[int] = mapped_column(ForeignKey("lti_contexts.id", ondelete="CASCADE"), index=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id", ondelete="CASCADE"))
    url: Mapped[str]  # empty until the LMS has named the column
    link_id: Mapped[str | None]  # the LMS's id of a link to the assignment, once someone has opened one

    context: Mapped[Context] = relationship(viewonly=True)
    assignment: Mapped[Assignment] = relationship(viewonly=True)


class Score(Base):
    """What was last put in the outbox for one cell of the LMS's gradebook."""

    __tablename__ = "lti_scores"

    column_id: Mapped[int] = mapped_column(ForeignKey("lti_columns.id", ondelete="CASCADE"), primary_key=True)
    member_id: Mapped[int] = mapped_column(
        ForeignKey("lti_members.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    points: Mapped[float]
    possible: Mapped[float]
    changed_at: Mapped[datetime] = mapped_column(default=utc_now)
