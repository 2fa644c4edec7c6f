"""Setting assignments. The caller commits."""

from collections.abc import Sequence

from sqlalchemy import delete, select

from course_app.accounts.rules import normal_name
from course_app.classes.deadlines import parse_due
from course_app.classes.models import Assignment, Classroom, lock_class
from course_app.course.current import current_course
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db


def assignments_of(classroom: Classroom) -> Sequence[Assignment]:
    return db.scalars(select(Assignment).filter_by(class_id=classroom.id).order_by(Assignment.due, Assignment.id)).all()


def assignment_titled(classroom: Classroom, title: str) -> Assignment | None:
    wanted = normal_name(title).casefold()
    return next((each for each in assignments_of(classroom) if each.title.casefold() == wanted), None)


def save_assignment(
    classroom: Classroom, assignment: Assignment | None, title: str, due: str, exercises: Sequence[str]
) -> Assignment:
    """Change an assignment, or make one if given None."""
    lock_class(classroom.id)
    if assignment_titled(classroom, title) not in (None, assignment):
        raise Refused("name", "The class already has an assignment with this title.")
    assignment = assignment or Assignment(class_id=classroom.id, exercises=[])
    values = normal_name(title), parse_due(due), _checked_exercises(classroom, assignment, exercises)
    assignment.title, assignment.due, assignment.exercises = values
    db.add(assignment)
    db.flush()
    return assignment


def delete_assignment(assignment: Assignment) -> None:
    db.execute(delete(Assignment).filter_by(id=assignment.id))


def assigned_elsewhere(classroom: Classroom, assignment: Assignment | None) -> dict[str, str]:
    """The exercises of the class's other assignments, each with that assignment's title."""
    others = (other for other in assignments_of(classroom) if other is not assignment)
    return {exercise: other.title for other in others for exercise in other.exercises}


def exercise_title(exercise_id: str) -> str:
    """An exercise that has left the course keeps its grades, under its id."""
    exercise = current_course().exercises.get(exercise_id)
    return exercise.title if exercise else exercise_id


def _checked_exercises(classroom: Classroom, assignment: Assignment, chosen: Sequence[str]) -> list[str]:
    """In course order. An exercise has one due date in a class, so "late" has one meaning."""
    if not chosen:
        raise Refused(None, "Choose at least one exercise.")
    known = dict.fromkeys([*current_course().exercises, *assignment.exercises])
    taken = assigned_elsewhere(classroom, assignment)
    for exercise in chosen:
        if exercise not in known:
            raise Refused(None, f"The course has no exercise {exercise!r}.")
        if exercise in taken:
            raise Refused(None, f"{exercise_title(exercise)} is already part of {taken[exercise]}.")
    return [exercise for exercise in known if exercise in chosen]
