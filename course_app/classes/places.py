"""The classes that the reader is a student of. Staff who view a class as a student get a place that is not stored."""

from flask import session
from sqlalchemy import bindparam, select
from sqlalchemy.orm import joinedload
from sqlalchemy.orm.attributes import set_committed_value

from course_app.accounts.models import User
from course_app.classes.classroom_models import Classroom, Student, Teacher
from course_app.platform.storage.database import db

_OWN_STUDENT_ROWS = (
    select(Student)
    .where(Student.user_id == bindparam("user_id"))
    .options(joinedload(Student.classroom))
    .order_by(Student.id.desc())
)


def places_of(user: User) -> list[Student]:
    if place := student_view(user):
        return [place]
    return list(db.scalars(_OWN_STUDENT_ROWS, {"user_id": user.id}))


def start_student_view(classroom: Classroom, section: str) -> None:
    session["student_view"] = [classroom.id, section]


def end_student_view() -> None:
    if "student_view" in session:
        del session["student_view"]


def student_view(user: User) -> Student | None:
    """The user's own work stands in for a student's."""
    class_id, section = session.get("student_view", (None, ""))
    if class_id is None or not user.is_authenticated or db.get(Teacher, (class_id, user.id)) is None:
        return None
    place = Student(id=0, class_id=class_id, user_id=user.id, name=user.name, email=user.email, section=section)
    set_committed_value(place, "classroom", db.get(Classroom, class_id))
    return place
