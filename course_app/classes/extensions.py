"""Exceptions for one student: more time, another window, or more attempts. The caller commits."""

from datetime import datetime

from sqlalchemy import delete

from course_app.classes.classroom_models import Student, lock_class
from course_app.classes.deadlines import add_days, format_time, parse_due, parse_window
from course_app.classes.entries import parse_attempts
from course_app.classes.grades.models import Cause
from course_app.classes.grades.updates import update_grades
from course_app.classes.models import Allowance, Assignment, Extension
from course_app.classes.schedule import Schedule
from course_app.classes.terms import Terms, terms_of
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.words import say


def present_terms(assignment: Assignment, student: Student) -> Terms:
    return Schedule(db, student.classroom.time_zone, [student], [assignment]).terms(student, assignment)


def grant_extension(assignment: Assignment, student: Student, *, days: int | None, until: str | None) -> datetime:
    """Either add calendar days to the student's present due date, or set a later one. Returns the new date."""
    lock_class(student.class_id)
    zone, present = student.classroom.time_zone, present_terms(assignment, student).due
    if days is not None and not until:
        due = add_days(present, days)
    elif until and days is None:
        due = parse_due(until, field="until")
    else:
        raise Refused("days", say("Give either a number of extra days or a new due date."))
    if due <= (usual := terms_of(assignment, zone, student.section).due):
        raise Refused(
            "until", say("An extension must end after the class's due date, {time}.", time=format_time(usual, zone))
        )
    if due < present:
        has_until = format_time(present, zone)
        raise Refused(
            "until",
            say("This student has until {time}. To shorten that, withdraw the extension first.", time=has_until),
        )
    db.merge(Extension(assignment_id=assignment.id, student_id=student.id, due=due))
    _update_grade(assignment, student)
    return due


def withdraw_extension(assignment: Assignment, student: Student) -> None:
    lock_class(student.class_id)
    own = delete(Extension).filter_by(assignment_id=assignment.id, student_id=student.id)
    if db.scalar(own.returning(Extension.due)):
        _update_grade(assignment, student)


def set_allowance(assignment: Assignment, student: Student, *, opens: str, closes: str, extra_attempts: str) -> None:
    """Replaces the student's earlier allowance. With all three empty, they have none."""
    lock_class(student.class_id)
    (own_opens, own_closes), extra = parse_window(opens, closes), parse_attempts(extra_attempts, "extra_attempts")
    db.execute(delete(Allowance).filter_by(assignment_id=assignment.id).where(Allowance.is_about(student)))
    terms = present_terms(assignment, student)
    if extra and not terms.attempts:
        raise Refused("extra_attempts", say("This assignment has no limit on submissions."))
    if own_opens and not terms.opens:
        raise Refused("opens", say("This assignment has no opening time."))
    if own_opens and own_opens > terms.due:
        raise Refused("opens", say("This is after the student's due date. Give them an extension first."))
    if own_closes and not terms.closes:
        raise Refused("closes", say("This assignment has no closing time."))
    if own_closes and terms.closes and own_closes < terms.closes:
        raise Refused(
            "closes",
            say("It is already open to this student until {time}.", time=format_time(terms.closes, terms.zone)),
        )
    if own_opens or own_closes or extra:
        window = {"opens": own_opens, "closes": own_closes, "extra_attempts": extra or 0}
        db.add(Allowance(**student.by_line, assignment_id=assignment.id, **window))
    _update_grade(assignment, student)


def _update_grade(assignment: Assignment, student: Student) -> None:
    update_grades(db, student.class_id, Cause.EXTENSION, students=[student], assignment=assignment)
