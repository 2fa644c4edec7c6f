"""What a class is assigned, when it is due for whom, and the comments on the work."""

from datetime import datetime

from sqlalchemy import JSON, DateTime, ForeignKey, String
from sqlalchemy.orm import Mapped, attribute_keyed_dict, mapped_column, relationship

from course_app.classes.classroom_models import AboutStudent
from course_app.platform.storage.database import Base, utc_now
from graders.model.source import Language

DEFAULT_POINTS = 10.0


class Assignment(Base):
    __tablename__ = "assignments"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id", ondelete="CASCADE"), index=True)
    title: Mapped[str] = mapped_column(info={"exported_as": "assignment_title"})
    due: Mapped[datetime] = mapped_column(DateTime)  # All its dates are on the class's clocks, not in UTC.
    exercises: Mapped[list[str]] = mapped_column(JSON)
    points: Mapped[dict[str, float]] = mapped_column(JSON, default=dict)  # by exercise
    is_all_or_nothing: Mapped[bool] = mapped_column(default=False)
    late_penalty: Mapped[float] = mapped_column(default=0.0)  # percent of what the late work earned
    is_penalty_daily: Mapped[bool] = mapped_column(default=False)
    opens: Mapped[datetime | None] = mapped_column(DateTime)
    closes: Mapped[datetime | None] = mapped_column(DateTime)
    attempts: Mapped[int | None]  # the most submissions to each exercise
    has_hints: Mapped[bool] = mapped_column(default=True)
    has_tutor: Mapped[bool] = mapped_column(default=True)
    withholds_solutions: Mapped[bool] = mapped_column(default=True)
    language: Mapped[Language | None] = mapped_column(String)  # If it names one, work in no other counts.

    lessons: Mapped[dict[str, "AssignedLesson"]] = relationship(
        collection_class=attribute_keyed_dict("lesson"), cascade="all, delete-orphan", lazy="joined"
    )
    section_dates: Mapped[dict[str, "SectionDates"]] = relationship(
        collection_class=attribute_keyed_dict("section"), cascade="all, delete-orphan", lazy="joined"
    )

    def points_for(self, exercise: str) -> float:
        return self.points.get(exercise, DEFAULT_POINTS)

    @property
    def graded_lessons(self) -> list["AssignedLesson"]:
        return [self.lessons[key] for key in sorted(self.lessons) if self.lessons[key].quizzes]

    @property
    def possible(self) -> float:
        lessons = sum(lesson.points for lesson in self.graded_lessons)
        return round(sum(map(self.points_for, self.exercises)) + lessons, 2)

    @property
    def size(self) -> int:
        """How many things there are to finish."""
        return len(self.exercises) + len(self.graded_lessons)

    @property
    def has_window_or_limit(self) -> bool:
        return bool(self.attempts or any(dates.opens or dates.closes for dates in self.all_dates))

    @property
    def all_dates(self) -> "list[Assignment | SectionDates]":
        """The class's dates, and then each section's."""
        return [self, *self.section_dates.values()]


class AssignedLesson(Base):
    __tablename__ = "assigned_lessons"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id", ondelete="CASCADE"), primary_key=True)
    lesson: Mapped[str] = mapped_column(primary_key=True)
    points: Mapped[float]
    # Its quick checks when the assignment was last saved, so that editing the course changes no grade unasked.
    quizzes: Mapped[list[str]] = mapped_column(JSON)


class SectionDates(Base):
    """Where `opens` or `closes` is None, the assignment's holds."""

    __tablename__ = "section_dates"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id", ondelete="CASCADE"), primary_key=True)
    section: Mapped[str] = mapped_column(primary_key=True)
    opens: Mapped[datetime | None] = mapped_column(DateTime)
    due: Mapped[datetime] = mapped_column(DateTime)
    closes: Mapped[datetime | None] = mapped_column(DateTime)


class Allowance(AboutStudent):
    """One student's exception to an assignment's window or limit. A later due date is an `Extension`."""

    __tablename__ = "allowances"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id", ondelete="CASCADE"), index=True)
    opens: Mapped[datetime | None] = mapped_column(DateTime)
    closes: Mapped[datetime | None] = mapped_column(DateTime)
    extra_attempts: Mapped[int]


class Extension(Base):
    __tablename__ = "extensions"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id", ondelete="CASCADE"), primary_key=True)
    student_id: Mapped[int] = mapped_column(ForeignKey("students.id", ondelete="CASCADE"), primary_key=True, index=True)
    due: Mapped[datetime] = mapped_column(DateTime)  # on the class's clocks
    # Set if a match with the roster moved an extension here, so that undoing the match can move it back.
    brought_by: Mapped[int | None] = mapped_column(info={"secret": True})  # the id of the matched account
    brought_due: Mapped[datetime | None] = mapped_column(DateTime, info={"secret": True})
    due_before_match: Mapped[datetime | None] = mapped_column(DateTime, info={"secret": True})


class Comment(Base):
    """Said between a class's staff and the author of a submission."""

    __tablename__ = "comments"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id", ondelete="CASCADE"), index=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id", ondelete="CASCADE"), index=True)
    line: Mapped[int | None]  # None for the whole submission
    text: Mapped[str]
    author: Mapped[str]  # a name, so that the comment outlives its author's account
    is_from_staff: Mapped[bool]
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
