"""What becomes of a person's places in classes when their two accounts become one. The caller commits."""

from collections.abc import Collection

from sqlalchemy import select, union, update

from course_app.accounts.models import User
from course_app.classes.classroom_models import Role, Student, Teacher, lock_class
from course_app.classes.grades.models import Cause, Override
from course_app.classes.grades.updates import update_grades
from course_app.classes.joining import leave_class, student_of
from course_app.classes.matching import extend_to_at_least
from course_app.classes.models import Allowance, Extension
from course_app.classes.staff import role_in
from course_app.platform.storage.database import db


def lock_classes_of(user_ids: Collection[int]) -> None:
    places = (select(table.class_id).where(table.user_id.in_(user_ids)) for table in (Student, Teacher))
    for class_id in sorted(db.scalars(union(*places))):
        lock_class(class_id)


def merge_students(kept: User, absorbed: User) -> None:
    """In a class that has both accounts, one place stays, with all that staff have granted to either.

    A line of the roster is preferred. If both are lines, the newer one is open again, for the instructor to remove.
    """
    db.execute(update(Extension).filter_by(brought_by=absorbed.id).values(brought_by=kept.id))
    for theirs in _places_of(absorbed):
        if ours := student_of(kept.id, theirs.class_id):
            staying, leaving = sorted((ours, theirs), key=lambda student: (not student.is_listed, student.id))
            for extension in db.scalars(select(Extension).filter_by(student_id=leaving.id)).all():
                extend_to_at_least(staying, extension.assignment_id, extension.due)
            for table in (Allowance, Override):
                db.execute(update(table).filter_by(student_id=leaving.id).values(student_id=staying.id))
            staying.joined_at = staying.joined_at or leaving.joined_at
            staying.section = staying.section or leaving.section
            leave_class(leaving)


def settle_classes(user: User) -> None:
    """Every grade is announced, since an LMS may know only the account that had the lower one."""
    for student in _places_of(user):
        if role_in(user, student.class_id) is Role.ASSISTANT:
            leave_class(student)  # Nobody sets their own grade.
        else:
            update_grades(db, student.class_id, Cause.ROSTER, students=[student], announce_all=True)


def _places_of(user: User) -> list[Student]:
    return list(db.scalars(select(Student).filter_by(user_id=user.id).order_by(Student.class_id)))
