"""Starting a new term from an earlier class. The caller commits."""

from datetime import datetime, timedelta

from course_app.accounts.models import User
from course_app.classes.assignments import Rules, assignments_of
from course_app.classes.classroom_models import Classroom
from course_app.classes.classrooms import create_class
from course_app.classes.deadlines import YEARS, parse_due
from course_app.classes.models import AssignedLesson, Assignment, SectionDates
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.words import say


def copy_class(original: Classroom, name: str, first_due: str, teachers: list[User]) -> Classroom:
    """A class with the same assignments and no students. Every date moves by the same number of calendar days."""
    assignments = assignments_of(original)
    if not assignments:
        raise Refused(None, say("This class has no assignments to copy."))
    shift = parse_due(first_due, field="first_due").date() - assignments[0].due.date()
    classroom = create_class(name, original.time_zone, teachers)
    db.add_all([_shifted_copy(assignment, classroom, shift) for assignment in assignments])
    return classroom


def _shifted_copy(original: Assignment, classroom: Classroom, shift: timedelta) -> Assignment:
    copy = Assignment(class_id=classroom.id, title=original.title, exercises=original.exercises, points=original.points)
    for name, value in (vars(Rules.of(original)) | _shifted_dates(original, shift)).items():
        setattr(copy, name, value)
    for key, lesson in original.lessons.items():
        copy.lessons[key] = AssignedLesson(lesson=key, points=lesson.points, quizzes=lesson.quizzes)
    for section, dates in original.section_dates.items():
        copy.section_dates[section] = SectionDates(section=section, **_shifted_dates(dates, shift))
    return copy


def _shifted_dates(dates: Assignment | SectionDates, shift: timedelta) -> dict[str, datetime | None]:
    moved = {name: (day := getattr(dates, name)) and day + shift for name in ("opens", "due", "closes")}
    if any(day and day.year not in YEARS for day in moved.values()):
        raise Refused(
            "first_due",
            say(
                "Every date must stay between the years {first} and {last}.",
                first=str(YEARS.start),
                last=str(YEARS.stop - 1),
            ),
        )
    return moved
