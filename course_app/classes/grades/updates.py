"""The one place where a grade changes. Whatever alters something that grades depend on calls `update_grades`.

It computes them afresh, stores and logs the differences, and announces them, all in the caller's transaction.
"""

from collections.abc import Sequence
from typing import NamedTuple

from blinker import Signal
from flask import has_request_context
from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.orm import Session

from course_app.accounts.logins import current_user
from course_app.classes.classroom_models import Classroom, Student, lock_class
from course_app.classes.grades.models import Cause, GradeChange, StoredGrade
from course_app.classes.grades.records import Records
from course_app.classes.models import Assignment
from course_app.classes.schedule import ASSIGNMENT_IDS, MAX_NAMED_STUDENTS, STUDENT_IDS
from course_app.grading.progress import lock_learners
from course_app.platform.storage.database import db

# Sent with the session and `updates`, a list of `Update`, before the commit. Connect to it in a `listeners` module.
# Changing an assignment's possible points sends an update for everyone, even if their own points stay.
grades_changed = Signal()

_ALWAYS_LOGGED = (Cause.OVERRIDE, Cause.OVERRIDE_WITHDRAWN, Cause.EXTENSION)
NOTHING_EARNED = (0.0, 0, 0)

_CLASS = select(Classroom).where(Classroom.id == bindparam("class_id")).execution_options(populate_existing=True)
_ASSIGNMENTS = (
    select(Assignment).where(Assignment.class_id == bindparam("class_id")).execution_options(populate_existing=True)
)
_STORED = select(*StoredGrade.__table__.columns).where(StoredGrade.assignment_id.in_(ASSIGNMENT_IDS))
_NAMED_STORED = _STORED.where(StoredGrade.student_id.in_(STUDENT_IDS))
_FORGET = delete(StoredGrade).where(
    StoredGrade.student_id == bindparam("student_id"), StoredGrade.assignment_id == bindparam("assignment_id")
)
_STORE, _LOG = insert(StoredGrade), insert(GradeChange)


class Update(NamedTuple):
    student: Student
    assignment: Assignment
    before: float
    after: float


def update_grades(
    session: Session,
    class_id: int,
    cause: Cause,
    *,
    students: Sequence[Student] | None = None,
    assignment: Assignment | None = None,
    exercise: str | None = None,
    lesson: str | None = None,
    reason: str = "",
    author: str | None = None,
    announce_all: bool = False,
) -> None:
    """For the whole class, or only these students, and this assignment or the one with this exercise or lesson."""
    session.flush()
    if students is None:
        students = session.scalars(select(Student).filter_by(class_id=class_id)).all()
    # The terms are read after the lock, so that a verdict and a change of terms cannot each miss the other.
    lock_learners(session, [student.user_id for student in students if student.user_id])
    assignments = [
        each
        for each in session.scalars(_ASSIGNMENTS, {"class_id": class_id}).unique()
        if assignment in (None, each) and exercise in (None, *each.exercises) and lesson in (None, *each.lessons)
    ]
    if not (assignments and students):
        return
    records = Records(session, session.scalars(_CLASS, {"class_id": class_id}).one(), students, assignments)
    updates = _store(session, records, students)
    changed = [update for update in updates if update.before != update.after]
    _log(session, updates if cause in _ALWAYS_LOGGED else changed, cause, reason, author)
    if announced := updates if announce_all or cause in _ALWAYS_LOGGED else changed:
        grades_changed.send(session, updates=announced)


def lock_grades(class_id: int, student: Student | None = None) -> None:
    """Call before deleting or unlinking rows that grades refer to, or a worker that stores a verdict could deadlock."""
    lock_class(class_id)
    accounts = [student.user_id] if student else db.scalars(select(Student.user_id).filter_by(class_id=class_id))
    lock_learners(db, [user_id for user_id in accounts if user_id])


def stored_grades(
    session: Session, students: Sequence[Student], assignments: Sequence[Assignment]
) -> dict[tuple[int, int], tuple[float, int, int]]:
    """Points, and how much was finished on time and late, by the ids of student and assignment."""
    values = {"assignment_ids": [each.id for each in assignments], "student_ids": [each.id for each in students]}
    rows = session.connection().execute(_NAMED_STORED if len(students) <= MAX_NAMED_STUDENTS else _STORED, values)
    return {(student, assignment): (points, on_time, late) for student, assignment, points, on_time, late in rows.all()}


def log_deletion(session: Session, assignment: Assignment) -> None:
    """For an assignment that is about to be deleted, and its grades with it."""
    earned = select(Student, StoredGrade.points).join(StoredGrade).filter_by(assignment_id=assignment.id)
    rows = session.execute(earned.where(StoredGrade.points > 0))
    _log(session, [Update(student, assignment, points, 0) for student, points in rows], Cause.ASSIGNMENT_DELETED)


def acting_name() -> str:
    """Who is making this change. Outside a request it is the operator, who has no name."""
    return current_user.name if has_request_context() and current_user.is_authenticated else ""


def _store(session: Session, records: Records, students: Sequence[Student]) -> list[Update]:
    stored = stored_grades(session, students, records.assignments)
    updates, rows = [], []
    for student in students:
        for grade in records.grades(student):
            before = stored.get((student.id, grade.assignment.id), NOTHING_EARNED)
            updates.append(Update(student, grade.assignment, before[0], grade.points))
            if before != (grade.points, grade.on_time, grade.late):
                key = {"student_id": student.id, "assignment_id": grade.assignment.id}
                rows.append(key | {"points": grade.points, "on_time": grade.on_time, "late": grade.late})
    if rows:
        session.connection().execute(_FORGET, rows)
        session.connection().execute(_STORE, rows)
    return updates


def _log(
    session: Session, updates: Sequence[Update], cause: Cause, reason: str = "", author: str | None = None
) -> None:
    author = author or acting_name()
    entries = [
        student.by_account
        | {"class_id": assignment.class_id, "title": assignment.title, "before": before, "after": after}
        | {"cause": cause.value, "reason": reason, "author": student.label if cause is Cause.WORK else author}
        for student, assignment, before, after in updates
    ]
    if entries:
        session.connection().execute(_LOG, entries)
