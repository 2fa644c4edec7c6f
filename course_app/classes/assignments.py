"""Setting assignments. The caller commits."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, delete, select

from course_app.accounts.rules import normal_name
from course_app.classes.classroom_models import Classroom, lock_class
from course_app.classes.deadlines import check_order
from course_app.classes.grades.models import Cause
from course_app.classes.grades.updates import lock_grades, log_deletion, update_grades
from course_app.classes.models import AssignedLesson, Assignment
from course_app.course.current import current_course
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.model.source import Language
from graders.words.templates import translatable

_ASSIGNED = translatable("{title} is already part of {assignment}.")
_OF_CLASS = select(Assignment).filter_by(class_id=bindparam("class_id")).order_by(Assignment.due, Assignment.id)


@dataclass(frozen=True)
class Rules:
    """The columns of an `Assignment` that say how it is run, with their defaults."""

    due: datetime
    opens: datetime | None = None
    closes: datetime | None = None
    attempts: int | None = None
    is_all_or_nothing: bool = False
    late_penalty: float = 0.0
    is_penalty_daily: bool = False
    has_hints: bool = True
    has_tutor: bool = True
    withholds_solutions: bool = True
    language: Language | None = None

    @classmethod
    def of(cls, assignment: Assignment) -> "Rules":
        return cls(**{name: getattr(assignment, name) for name in cls.__dataclass_fields__})


def assignments_of(classroom: Classroom) -> Sequence[Assignment]:
    return db.scalars(_OF_CLASS, {"class_id": classroom.id}).unique().all()


def assignment_titled(classroom: Classroom, title: str) -> Assignment | None:
    wanted = normal_name(title).casefold()
    return next((each for each in assignments_of(classroom) if each.title.casefold() == wanted), None)


def save_assignment(
    classroom: Classroom,
    assignment: Assignment | None,
    title: str,
    rules: Rules,
    exercises: Mapping[str, float],
    lessons: Mapping[str, float],
) -> Assignment:
    """Change an assignment, or make one if given None. Each exercise and lesson comes with its points."""
    lock_class(classroom.id)
    if assignment_titled(classroom, title) not in (None, assignment):
        raise Refused("name", say("The class already has an assignment with this title."))
    check_order(rules.opens, rules.due, rules.closes)
    if not exercises and not lessons:
        raise Refused(None, say("Choose at least one exercise or lesson."))
    assignment = assignment or Assignment(class_id=classroom.id, exercises=[])
    for dates in assignment.section_dates.values():
        if rules.opens and not dates.opens and rules.opens > dates.due:
            raise Refused(
                "opens", say("The assignment is due before this for the section {section}.", section=dates.section)
            )
    possible_before = assignment.possible
    in_order = _checked_exercises(classroom, assignment, exercises)
    _check_offered(in_order, rules.language)
    assignment.lessons = _checked_lessons(classroom, assignment, lessons)
    assignment.title, assignment.exercises, assignment.points = normal_name(title), in_order, dict(exercises)
    for name, value in vars(rules).items():
        setattr(assignment, name, value)
    db.add(assignment)
    is_rescaled = assignment.possible != possible_before
    update_grades(db, classroom.id, Cause.ASSIGNMENT, assignment=assignment, announce_all=is_rescaled)
    return assignment


def delete_assignment(assignment: Assignment) -> None:
    lock_grades(assignment.class_id)
    log_deletion(db, assignment)
    db.execute(delete(Assignment).filter_by(id=assignment.id))


def assigned_elsewhere(classroom: Classroom, assignment: Assignment | None) -> tuple[dict[str, str], dict[str, str]]:
    """The exercises and the lessons of the class's other assignments, each with that assignment's title."""
    others = [other for other in assignments_of(classroom) if other is not assignment]
    exercises = {exercise: other.title for other in others for exercise in other.exercises}
    return exercises, {lesson: other.title for other in others for lesson in other.lessons}


def exercise_title(exercise_id: str) -> str:
    """An exercise that has left the course keeps its grades, under its id."""
    exercise = current_course().exercises.get(exercise_id)
    return exercise.title if exercise else exercise_id


def lesson_title(lesson_id: str) -> str:
    lesson = current_course().lessons.get(lesson_id)
    return lesson.title if lesson else lesson_id


def has_outdated_quizzes(assignment: Assignment) -> bool:
    """Whether a lesson's quick checks have changed since the assignment was saved."""
    lessons = current_course().lessons
    return any(key in lessons and {*lessons[key].quizzes} != {*own.quizzes} for key, own in assignment.lessons.items())


def _checked_exercises(classroom: Classroom, assignment: Assignment, chosen: Iterable[str]) -> list[str]:
    """In course order. An exercise has one due date in a class, so "late" has one meaning."""
    known = dict.fromkeys([*current_course().exercises, *assignment.exercises])
    taken, _ = assigned_elsewhere(classroom, assignment)
    for exercise in chosen:
        if exercise not in known:
            raise Refused(None, say("The course has no exercise {exercise}.", exercise=repr(exercise)))
        if exercise in taken:
            raise Refused(None, say(_ASSIGNED, title=exercise_title(exercise), assignment=taken[exercise]))
    return [exercise for exercise in known if exercise in chosen]


def _check_offered(exercises: Iterable[str], language: Language | None) -> None:
    for exercise in filter(None, map(current_course().exercises.get, exercises)):
        if language and language not in exercise.tasks:
            raise Refused(
                None, say("{title} is not offered in {language}.", title=exercise.title, language=language.capitalize())
            )


def _checked_lessons(
    classroom: Classroom, assignment: Assignment, chosen: Mapping[str, float]
) -> dict[str, AssignedLesson]:
    served, (_, taken) = current_course().lessons, assigned_elsewhere(classroom, assignment)
    lessons = {}
    for key, points in chosen.items():
        if key not in served and key not in assignment.lessons:
            raise Refused(None, say("The course has no lesson {lesson}.", lesson=repr(key)))
        if key in taken:
            raise Refused(None, say(_ASSIGNED, title=lesson_title(key), assignment=taken[key]))
        lessons[key] = lesson = assignment.lessons.get(key) or AssignedLesson(lesson=key)
        lesson.points, lesson.quizzes = points, list(served[key].quizzes) if key in served else lesson.quizzes
    return lessons
