"""Setting a student's points by hand. An override stands, whatever is submitted or regraded. The caller commits."""

from sqlalchemy import delete

from course_app.classes.classroom_models import Student, lock_class
from course_app.classes.entries import parse_points, parse_text
from course_app.classes.grades.models import Cause, Override
from course_app.classes.grades.updates import acting_name, update_grades
from course_app.classes.models import Assignment
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.words import say

MAX_REASON = 500


def set_override(assignment: Assignment, student: Student, exercise: str | None, points: str, reason: str) -> Override:
    """For one exercise, or with None for the whole assignment. More than the possible points is extra credit."""
    if exercise not in (None, *assignment.exercises):
        raise Refused(None, say("{title} has no exercise {exercise}.", title=assignment.title, exercise=repr(exercise)))
    override = Override(
        **student.by_account,
        assignment_id=assignment.id,
        exercise=exercise,
        points=parse_points(points, "points"),
        reason=parse_text(reason, "reason", longest=MAX_REASON),
        author=acting_name(),
    )
    _remove(assignment, student, exercise)
    db.add(override)
    update_grades(
        db, student.class_id, Cause.OVERRIDE, students=[student], assignment=assignment, reason=override.reason
    )
    return override


def withdraw_override(assignment: Assignment, student: Student, exercise: str | None) -> None:
    if exercise in (None, *assignment.exercises) and _remove(assignment, student, exercise):
        update_grades(db, student.class_id, Cause.OVERRIDE_WITHDRAWN, students=[student], assignment=assignment)


def _remove(assignment: Assignment, student: Student, exercise: str | None) -> bool:
    lock_class(student.class_id)
    own = delete(Override).filter_by(assignment_id=assignment.id, exercise=exercise).where(Override.is_about(student))
    return bool(db.scalars(own.returning(Override.id)).all())
