"""Giving one student more time. The caller commits."""

from datetime import datetime

from sqlalchemy import delete

from course_app.classes.deadlines import add_days, format_time, parse_due
from course_app.classes.models import Assignment, Extension, Student, lock_class
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db


def grant_extension(assignment: Assignment, student: Student, *, days: int | None, until: str | None) -> datetime:
    """Either add calendar days to the student's present due date, or set a later one. Returns the new date."""
    lock_class(student.class_id)
    extension = db.get(Extension, (assignment.id, student.id))
    present = max(assignment.due, extension.due) if extension else assignment.due
    if days is not None and not until:
        due = add_days(present, days)
    elif until and days is None:
        due = parse_due(until, field="until")
    else:
        raise Refused("days", "Give either a number of extra days or a new due date.")
    zone = student.classroom.time_zone
    if due <= assignment.due:
        raise Refused(
            "until", f"An extension must end after the class's due date, {format_time(assignment.due, zone)}."
        )
    if due < present:
        has_until = format_time(present, zone)
        raise Refused("until", f"This student has until {has_until}. To shorten that, withdraw the extension first.")
    db.merge(Extension(assignment_id=assignment.id, student_id=student.id, due=due))
    return due


def withdraw_extension(assignment: Assignment, student: Student) -> None:
    db.execute(delete(Extension).filter_by(assignment_id=assignment.id, student_id=student.id))
