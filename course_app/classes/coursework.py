"""What a learner sees of their classes: their own dates and grades, and nothing of anyone else's."""

from course_app.accounts.models import User
from course_app.classes.assignments import assignments_of
from course_app.classes.classroom_models import Student
from course_app.classes.grades.formula import Grade
from course_app.classes.grades.records import Records
from course_app.classes.places import places_of
from course_app.platform.storage.database import db

MAX_REMINDERS = 3


def grades_of(student: Student, exercise: str | None = None) -> list[Grade]:
    """For each assignment, or only for the one that has this exercise."""
    assignments = [each for each in assignments_of(student.classroom) if exercise in (None, *each.exercises)]
    return Records(db, student.classroom, [student], assignments).grades(student) if assignments else []


def own_grades(user: User, exercise: str | None = None) -> list[tuple[Student, list[Grade]]]:
    return [(student, grades_of(student, exercise)) for student in places_of(user)]


def unfinished_work(user: User) -> list[tuple[Student, Grade]]:
    """The next few assignments that are open: first those that can still be on time."""
    unfinished = [
        (student, grade)
        for student, grades in own_grades(user)
        for grade in grades
        if grade.has_opened and not grade.has_closed and not grade.is_finished
    ]
    return sorted(unfinished, key=lambda entry: (entry[1].is_past_due, entry[1].terms.due))[:MAX_REMINDERS]
