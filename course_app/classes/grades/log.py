"""Reading the log of changes to grades."""

from collections.abc import Sequence

from sqlalchemy import Row, select

from course_app.classes.classroom_models import Classroom, Student
from course_app.classes.grades.models import Cause, GradeChange
from course_app.platform.storage.database import db

PAGE_SIZE = 100


def changes_in(
    classroom: Classroom, student: Student | None, before: int | None, *, only_by_staff: bool
) -> Sequence[Row[GradeChange, Student]]:
    """A page of those about the class's present students, newest first."""
    query = select(GradeChange).filter_by(class_id=classroom.id).order_by(GradeChange.id.desc())
    if student:
        query = query.where(GradeChange.is_about(student))
    if before:
        query = query.where(GradeChange.id < before)
    if only_by_staff:
        query = query.where(GradeChange.cause != Cause.WORK)
    is_theirs = (Student.id == GradeChange.student_id) | (
        (Student.class_id == GradeChange.class_id) & (Student.user_id == GradeChange.user_id)
    )
    return db.execute(query.add_columns(Student).join(Student, is_theirs).limit(PAGE_SIZE)).all()
