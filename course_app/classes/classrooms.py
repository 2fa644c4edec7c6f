"""Making, sharing and deleting classes. The caller commits."""

import secrets
from collections.abc import Iterable, Sequence

from sqlalchemy import delete, func, select

from course_app.accounts.models import User
from course_app.accounts.rules import normal_name
from course_app.classes.classroom_models import Classroom, Role, Student, Teacher, lock_class, taught_by
from course_app.classes.deadlines import parse_zone
from course_app.classes.grades.models import Cause
from course_app.classes.grades.updates import lock_grades, update_grades
from course_app.classes.joining import normal_code
from course_app.classes.regrades import discard_open_regrades
from course_app.classes.resets import withdraw_reset_links
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.words.writing import listed

CODE_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # Without 0, O, 1, I and L, which are easily confused.
CODE_LENGTH = 8


def create_class(name: str, time_zone: str, teachers: Iterable[User]) -> Classroom:
    classroom = Classroom(name=normal_name(name), time_zone=parse_zone(time_zone))
    renew_join_code(classroom)
    db.add(classroom)
    db.flush()
    db.add_all(Teacher(class_id=classroom.id, user_id=teacher.id) for teacher in teachers)
    return classroom


def describe_class(classroom: Classroom, name: str, time_zone: str) -> None:
    earlier_zone = classroom.time_zone
    classroom.name, classroom.time_zone = normal_name(name), parse_zone(time_zone)
    if classroom.time_zone != earlier_zone:
        update_grades(db, classroom.id, Cause.ASSIGNMENT)


def renew_join_code(classroom: Classroom) -> None:
    classroom.join_code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))


def delete_class(classroom: Classroom) -> None:
    """Its students keep their accounts and their work."""
    lock_grades(classroom.id)
    withdraw_reset_links(Student.class_id == classroom.id)
    discard_open_regrades(classroom)
    db.execute(delete(Classroom).filter_by(id=classroom.id))


def classes_taught_by(user: User) -> list[tuple[Classroom, str, int]]:
    """Newest first, each with the user's role and its number of students."""
    size = select(func.count()).where(Student.class_id == Classroom.id).scalar_subquery()
    query = select(Classroom, Teacher.role, size).join(Teacher).where(Teacher.user_id == user.id)
    rows = db.execute(query.order_by(Classroom.id.desc()))
    return [(classroom, role, students) for classroom, role, students in rows]


def all_classes() -> Sequence[Classroom]:
    return db.scalars(select(Classroom).order_by(Classroom.id)).all()


def classes_named(name: str) -> list[Classroom]:
    wanted = normal_name(name).casefold()
    return [classroom for classroom in all_classes() if classroom.name.casefold() == wanted]


def find_class(name_or_code: str) -> Classroom:
    """For the operator, who may reach any class."""
    by_code = select(Classroom).filter_by(join_code=normal_code(name_or_code))
    found = classes_named(name_or_code) or db.scalars(by_code).all()
    if not found:
        raise Refused(None, say("No class is named {name}. See them all with: retrylab class list", name=name_or_code))
    if len(found) > 1:
        codes = listed(classroom.join_code for classroom in found)
        raise Refused(
            None,
            say("Several classes are named {name}. Name one by its join code: {codes}", name=name_or_code, codes=codes),
        )
    return found[0]


def sole_instructor() -> set[User]:
    """Empty unless the site has exactly one."""
    instructors = set(db.scalars(select(User).where(User.is_instructor).limit(2)))
    return instructors if len(instructors) == 1 else set()


def classes_taught_alone(user: User) -> list[Classroom]:
    return [each for each, role, _ in classes_taught_by(user) if role == Role.INSTRUCTOR and len(each.teachers) == 1]


def stop_teaching(user: User) -> None:
    """Runs when an account is about to be deleted. No class may be left with no instructor."""
    for class_id in db.scalars(select(Teacher.class_id).filter_by(user_id=user.id).order_by(Teacher.class_id)).all():
        lock_class(class_id)
    if alone := classes_taught_alone(user):
        names = listed(classroom.name for classroom in alone)
        raise Refused(
            None,
            say("Nothing was deleted. First share or delete each class that you teach alone: {names}", names=names),
        )
    withdraw_reset_links(taught_by(user))
