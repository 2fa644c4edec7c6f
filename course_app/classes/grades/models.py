"""Grades as last computed, what staff have decided about them, and the log of their changes."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from course_app.classes.classroom_models import AboutStudent
from course_app.platform.storage.database import Base, utc_now


class StoredGrade(Base):
    """What the formula last gave one student for one assignment. With no row, they have earned nothing."""

    __tablename__ = "grades"
    __table_args__ = ({"sqlite_with_rowid": False},)

    student_id: Mapped[int] = mapped_column(ForeignKey("students.id", ondelete="CASCADE"), primary_key=True)
    assignment_id: Mapped[int] = mapped_column(
        ForeignKey("assignments.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    points: Mapped[float]
    on_time: Mapped[int]  # how many of its exercises and lessons were finished by the due date
    late: Mapped[int]


class Override(AboutStudent):
    """Points that staff have set. It names the account if the student has one, since it judges that account's work."""

    __tablename__ = "overrides"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id", ondelete="CASCADE"), index=True)
    exercise: Mapped[str | None]  # None for the whole assignment
    points: Mapped[float]
    reason: Mapped[str]
    author: Mapped[str]  # a name, or nothing for the operator's command
    created_at: Mapped[datetime] = mapped_column(default=utc_now)


class KeptScore(Base):
    """A submission's result before another class's regrade lowered it. It counts here until this class regrades."""

    __tablename__ = "kept_scores"

    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id", ondelete="CASCADE"), primary_key=True)
    submission_id: Mapped[int] = mapped_column(
        ForeignKey("submissions.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    status: Mapped[str]
    score: Mapped[float]


class Cause(StrEnum):
    """Why grades were computed again. The values are stored."""

    WORK = "work"  # a verdict or a solved quick check
    REGRADE = "regrade"
    OVERRIDE = "override"
    OVERRIDE_WITHDRAWN = "override withdrawn"
    EXTENSION = "extension"  # or any other exception for one student
    ASSIGNMENT = "assignment"  # its points, dates or rules, or the class's time zone
    ASSIGNMENT_DELETED = "assignment deleted"
    ROSTER = "roster"  # the student's section, or which account has their line


class GradeChange(AboutStudent):
    """An entry of the log. It holds the assignment's title and the author's name, so that it outlives both."""

    __tablename__ = "grade_changes"

    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id", ondelete="CASCADE"), index=True)
    title: Mapped[str]
    before: Mapped[float]
    after: Mapped[float]
    cause: Mapped[str]
    reason: Mapped[str]
    author: Mapped[str]  # a name, or nothing for the operator's command
    created_at: Mapped[datetime] = mapped_column(default=utc_now)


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
