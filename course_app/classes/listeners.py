"""Keeping grades up to date with the work that students do."""

from collections.abc import Collection, Iterator
from itertools import groupby

from sqlalchemy import select
from sqlalchemy.orm import Session

from course_app.classes.classroom_models import Student
from course_app.classes.grades.models import Cause
from course_app.classes.grades.updates import update_grades
from course_app.classes.schedule import USER_IDS
from course_app.grading.progress import progress_changed
from course_app.reading.models import quiz_solved

_STUDENTS = select(Student).where(Student.user_id.in_(USER_IDS)).order_by(Student.class_id)


@progress_changed.connect
def count_verdicts(session: Session, exercise: str, user_ids: Collection[int], is_regrade: bool) -> None:
    cause = Cause.REGRADE if is_regrade else Cause.WORK
    for class_id, students in _by_class(session, user_ids):
        update_grades(session, class_id, cause, students=students, exercise=exercise)


@quiz_solved.connect
def count_quick_check(session: Session, lesson: str, user_id: int) -> None:
    for class_id, students in _by_class(session, [user_id]):
        update_grades(session, class_id, Cause.WORK, students=students, lesson=lesson)


def _by_class(session: Session, user_ids: Collection[int]) -> Iterator[tuple[int, list[Student]]]:
    students = session.scalars(_STUDENTS, {"user_ids": list(user_ids)}).all()
    return ((class_id, list(group)) for class_id, group in groupby(students, lambda student: student.class_id))
