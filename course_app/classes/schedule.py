"""The terms of several students at once, in two queries."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import TypeVar

from sqlalchemy import Integer, bindparam, func, select
from sqlalchemy.orm import Session

from course_app.classes.classroom_models import AboutStudent, Student
from course_app.classes.models import Allowance, Assignment, Extension
from course_app.classes.terms import Terms, terms_of

Row = TypeVar("Row", bound=AboutStudent)

ASSIGNMENT_IDS = bindparam("assignment_ids", type_=Integer, expanding=True)
STUDENT_IDS = bindparam("student_ids", type_=Integer, expanding=True)
USER_IDS = bindparam("user_ids", type_=Integer, expanding=True)
MAX_NAMED_STUDENTS = 500  # For more, it is quicker to read the rows of the whole class.
BATCH_SIZE = 10_000  # A statement in SQLite takes at most 32,766 values.

_EXTENSIONS = select(Extension.student_id, Extension.assignment_id, Extension.due).where(
    Extension.assignment_id.in_(ASSIGNMENT_IDS)
)
_NAMED_EXTENSIONS = _EXTENSIONS.where(Extension.student_id.in_(STUDENT_IDS))
_ALLOWANCES = select(Allowance).where(Allowance.assignment_id.in_(ASSIGNMENT_IDS)).order_by(Allowance.id)


class Schedule:
    def __init__(
        self, session: Session, zone: str, students: Sequence[Student], assignments: Sequence[Assignment]
    ) -> None:
        self._zone, self._students = zone, students
        self._usual = cache(lambda assignment, section: terms_of(assignment, zone, section))
        values = {"assignment_ids": [each.id for each in assignments], "student_ids": [each.id for each in students]}
        query = _NAMED_EXTENSIONS if len(students) <= MAX_NAMED_STUDENTS else _EXTENSIONS
        self._extensions = {(student, each): due for student, each, due in session.connection().execute(query, values)}
        # An allowance changes only an opening, a closing or a limit, and most assignments have none.
        is_needed = any(each.has_window_or_limit for each in assignments)
        allowances = with_students(session.scalars(_ALLOWANCES, values) if is_needed else (), students)
        self.allowances = {(student.id, row.assignment_id): row for student, row in allowances}
        self._exceptional = {student_id for student_id, _ in (*self._extensions, *self.allowances)}

    def terms(self, student: Student, assignment: Assignment) -> Terms:
        key = student.id, assignment.id
        if key in self._extensions or key in self.allowances:
            extension, allowance = self._extensions.get(key), self.allowances.get(key)
            return terms_of(assignment, self._zone, student.section, extension, allowance)
        return self._usual(assignment, student.section)

    def has_own_terms(self, student: Student) -> bool:
        """Whether any of their terms may differ from their section's."""
        return student.id in self._exceptional

    def own_terms(self, assignment: Assignment) -> list[tuple[Student, Terms]]:
        """Of the students whose terms may differ from their section's."""
        return [(each, self.terms(each, assignment)) for each in self._students if self.has_own_terms(each)]


def last_moment(session: Session, assignment: Assignment) -> datetime:
    """The latest of all its due dates and closing times: the class's, its sections' and its students'."""
    times = [time for dates in assignment.all_dates for time in (dates.due, dates.closes)]
    for column, table in ((Extension.due, Extension), (Allowance.closes, Allowance)):
        times.append(session.scalar(select(func.max(column)).where(table.assignment_id == assignment.id)))
    return max(time for time in times if time)


def in_batches(ids: Sequence[int]) -> list[Sequence[int]]:
    return [ids[start : start + BATCH_SIZE] for start in range(0, len(ids), BATCH_SIZE)]


def with_students(rows: Iterable[Row], students: Sequence[Student]) -> list[tuple[Student, Row]]:
    """Each row with the student that it is about, leaving out the rows about anyone else."""
    if not (rows := list(rows)):
        return []
    by_line = {student.id: student for student in students}
    by_account = {student.user_id: student for student in students if student.user_id}
    return [(s, row) for row in rows if (s := by_line.get(row.student_id or -1) or by_account.get(row.user_id or -1))]
