"""Classes, and who is in them."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ColumnElement, ForeignKey, Index, UniqueConstraint, select, text, update
from sqlalchemy.orm import Mapped, mapped_column, relationship

from course_app.accounts.models import User
from course_app.platform.storage.database import Base, db, utc_now


class Role(StrEnum):
    """What an account is in one class. Staff have a `Teacher` row and students a `Student` row. See staff.py."""

    INSTRUCTOR = "instructor"
    ASSISTANT = "assistant"
    STUDENT = "student"


def _staff_in_role(role: Role) -> Mapped[list[User]]:
    has_role = f"and_(Teacher.class_id == Classroom.id, Teacher.role == '{role}')"
    return relationship(secondary="teachers", primaryjoin=has_role, order_by=User.name, viewonly=True)


class Classroom(Base):
    __tablename__ = "classes"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(info={"exported_as": "class_name"})
    time_zone: Mapped[str]
    join_code: Mapped[str] = mapped_column(unique=True)
    is_open: Mapped[bool] = mapped_column(default=True)  # whether the code admits anyone; invitations always do
    created_at: Mapped[datetime] = mapped_column(default=utc_now)

    teachers: Mapped[list[User]] = _staff_in_role(Role.INSTRUCTOR)
    assistants: Mapped[list[User]] = _staff_in_role(Role.ASSISTANT)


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
    role: Mapped[str] = mapped_column(default=Role.INSTRUCTOR.value)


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
    # When the account's owner chose to join. None for an account that the operator or an LMS put here.
    joined_at: Mapped[datetime | None]
    section: Mapped[str] = mapped_column(default="")
    # What the roster calls them: the LMS's own number, the institution's student id, and their login.
    lms_id: Mapped[str] = mapped_column(default="")
    sis_id: Mapped[str] = mapped_column(default="")
    login: Mapped[str] = mapped_column(default="")

    classroom: Mapped[Classroom] = relationship(viewonly=True)

    @property
    def label(self) -> str:
        return self.name or self.email

    @property
    def status(self) -> Status:
        if self.user_id is None:
            return Status.INVITED
        return Status.JOINED if self.is_listed else Status.JOINED_BY_CODE

    @property
    def by_account(self) -> dict[str, int | None]:
        """The key of an `AboutStudent` row that follows the account, if there is one."""
        return {"student_id": None if self.user_id else self.id, "user_id": self.user_id}

    @property
    def by_line(self) -> dict[str, int | None]:
        """The key of an `AboutStudent` row that stays on the roster's line, if there is one."""
        return {"student_id": self.id, "user_id": None} if self.is_listed else self.by_account


class AboutStudent(Base):
    """A row that names either a line of the roster or an account. Matching, leaving and rejoining need not move it."""

    __abstract__ = True
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    student_id: Mapped[int | None] = mapped_column(ForeignKey("students.id", ondelete="CASCADE"), index=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)

    @classmethod
    def is_about(cls, student: Student) -> ColumnElement[bool]:
        on_line = cls.student_id == student.id
        return on_line | (cls.user_id == student.user_id) if student.user_id else on_line


def taught_by(instructor: User) -> ColumnElement[bool]:
    """A condition on `Student`. Being an assistant does not count."""
    return Student.class_id.in_(select(Teacher.class_id).filter_by(user_id=instructor.id, role=Role.INSTRUCTOR))
