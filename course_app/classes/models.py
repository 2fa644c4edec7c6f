"""Classes, who is in them, and what is due."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import JSON, ColumnElement, DateTime, ForeignKey, Index, UniqueConstraint, select, text, update
from sqlalchemy.orm import Mapped, mapped_column, relationship

from course_app.accounts.models import User
from course_app.platform.storage.database import Base, db, utc_now


class Classroom(Base):
    __tablename__ = "classes"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(info={"exported_as": "class_name"})
    time_zone: Mapped[str]
    join_code: Mapped[str] = mapped_column(unique=True)
    is_open: Mapped[bool] = mapped_column(default=True)  # whether the code admits anyone; invitations always do
    created_at: Mapped[datetime] = mapped_column(default=utc_now)

    teachers: Mapped[list[User]] = relationship(secondary="teachers", order_by=User.name, viewonly=True)


def lock_class(class_id: int) -> None:
    """Make other requests that lock this class wait for the commit. Only a write takes a lock on both databases."""
    db.execute(update(Classroom).filter_by(id=class_id).values(name=Classroom.name))


class Status(StrEnum):
    """How a student came into the class. The values are those of the gradebook's CSV."""

    INVITED = "invited"
    JOINED = "joined"
    JOINED_BY_CODE = "joined by code"


class Teacher(Base):
    __tablename__ = "teachers"

    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id", ondelete="CASCADE"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True, index=True)


class Student(Base):
    """A line of the roster, or someone who joined by code. Only `user_id`, never the address, ties it to any work."""

    __tablename__ = "students"
    __table_args__ = (
        UniqueConstraint("class_id", "user_id"),
        Index(
            "ix_students_listed",
            "class_id",
            "email",
            unique=True,
            sqlite_where=text("is_listed"),
            postgresql_where=text("is_listed"),
        ),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id", ondelete="CASCADE"))
    email: Mapped[str]
    name: Mapped[str]
    # On the instructor's roster. Otherwise the name and address are only what the student typed.
    is_listed: Mapped[bool]
    invitation: Mapped[str | None] = mapped_column(unique=True, info={"secret": True})  # None once used
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    # When the account's owner chose to join. None for an account that the operator put here.
    joined_at: Mapped[datetime | None]

    classroom: Mapped[Classroom] = relationship(viewonly=True)

    @property
    def label(self) -> str:
        return self.name or self.email

    @property
    def status(self) -> Status:
        if self.user_id is None:
            return Status.INVITED
        return Status.JOINED if self.is_listed else Status.JOINED_BY_CODE


def taught_by(instructor: User) -> ColumnElement[bool]:
    """A condition on `Student`."""
    return Student.class_id.in_(select(Teacher.class_id).filter_by(user_id=instructor.id))


class Assignment(Base):
    __tablename__ = "assignments"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id", ondelete="CASCADE"), index=True)
    title: Mapped[str] = mapped_column(info={"exported_as": "assignment_title"})
    due: Mapped[datetime] = mapped_column(DateTime)  # on the class's clocks, not in UTC
    exercises: Mapped[list[str]] = mapped_column(JSON)


class Extension(Base):
    __tablename__ = "extensions"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id", ondelete="CASCADE"), primary_key=True)
    student_id: Mapped[int] = mapped_column(ForeignKey("students.id", ondelete="CASCADE"), primary_key=True, index=True)
    due: Mapped[datetime] = mapped_column(DateTime)  # on the class's clocks
    # Set if a match with the roster moved an extension here, so that undoing the match can move it back.
    brought_by: Mapped[int | None] = mapped_column(info={"secret": True})  # the id of the matched account
    brought_due: Mapped[datetime | None] = mapped_column(DateTime, info={"secret": True})
    due_before_match: Mapped[datetime | None] = mapped_column(DateTime, info={"secret": True})


class ClassRegrade(Base):
    __tablename__ = "class_regrades"

    regrade_id: Mapped[int] = mapped_column(ForeignKey("regrades.id", ondelete="CASCADE"), primary_key=True)
    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id", ondelete="CASCADE"), index=True)


class KeptPass(Base):
    """A pass that another class's regrade removed or moved later. It counts here until this class regrades too."""

    __tablename__ = "kept_passes"

    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id", ondelete="CASCADE"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    exercise: Mapped[str] = mapped_column(primary_key=True)
    passed_at: Mapped[datetime]
