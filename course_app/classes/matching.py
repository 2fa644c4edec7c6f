"""Matching someone who joined by code with their line of the roster, and undoing that. The caller commits.

An extension stays with the person who was given it. One that came with a matched account leaves with that account,
and one that was given to the roster's line stays on the line.
"""

from datetime import datetime

from sqlalchemy import delete, select

from course_app.accounts.models import User
from course_app.classes.classroom_models import Student
from course_app.classes.grades.models import Cause
from course_app.classes.grades.updates import lock_grades, update_grades
from course_app.classes.joining import add_unlisted, new_invitation, student_of
from course_app.classes.models import Extension
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.words import say


def match_to_roster(unlisted: Student, listed: Student) -> None:
    """The line's invitation stays good, so a mistaken match locks nobody out."""
    if unlisted.is_listed or listed.user_id is not None:
        raise Refused(None, say("Match someone who joined by code with someone on the roster who has not joined."))
    lock_grades(listed.class_id, unlisted)
    user_id, joined_at = unlisted.user_id, unlisted.joined_at
    return_extensions(listed, keep_for=user_id)
    for brought in db.scalars(select(Extension).filter_by(student_id=unlisted.id)).all():
        extension = extend_to_at_least(listed, brought.assignment_id, brought.due)
        extension.brought_by, extension.brought_due = user_id, brought.due
    db.execute(delete(Student).filter_by(id=unlisted.id))
    listed.user_id, listed.joined_at, listed.section = user_id, joined_at, listed.section or unlisted.section
    update_grades(db, listed.class_id, Cause.ROSTER, students=[listed])


def undo_match(listed: Student) -> None:
    """The line is open again. Its account stays in the class with all its work, as if it had joined by code."""
    if not listed.is_listed or listed.user_id is None:
        raise Refused(None, say("No account is matched with this line of the roster."))
    lock_grades(listed.class_id, listed)
    user, joined_at = db.get_one(User, listed.user_id), listed.joined_at
    listed.user_id, listed.joined_at, listed.invitation = None, None, listed.invitation or new_invitation()
    db.flush()
    unlisted = add_unlisted(listed.class_id, user)
    unlisted.joined_at = joined_at
    return_extensions(listed, keep_for=None)
    update_grades(db, listed.class_id, Cause.ROSTER, students=[listed, unlisted])


def return_extensions(listed: Student, *, keep_for: int | None) -> None:
    """Take back what any account but `keep_for` brought to this line, and give it to them if they are in the class."""
    for extension in db.scalars(select(Extension).filter_by(student_id=listed.id)).all():
        if extension.brought_by is None or extension.brought_by == keep_for or extension.brought_due is None:
            continue
        if owner := student_of(extension.brought_by, listed.class_id):
            extend_to_at_least(owner, extension.assignment_id, extension.brought_due)
            update_grades(db, owner.class_id, Cause.ROSTER, students=[owner])
        # A later date than the one brought was given to the line itself.
        line_due = extension.due if extension.due > extension.brought_due else extension.due_before_match
        if line_due is None:
            db.delete(extension)
        else:
            extension.due = line_due
            extension.brought_by = extension.brought_due = extension.due_before_match = None
    db.flush()


def extend_to_at_least(student: Student, assignment_id: int, due: datetime) -> Extension:
    extension = db.get(Extension, (assignment_id, student.id))
    if extension is None:
        db.add(extension := Extension(assignment_id=assignment_id, student_id=student.id, due=due))
    else:
        extension.due_before_match, extension.due = extension.due, max(extension.due, due)
    return extension
