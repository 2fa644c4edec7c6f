"""What a learner sees of their classes: their own due dates and marks, and nothing of anyone else's."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import joinedload

from course_app.accounts.models import User
from course_app.classes.gradebook import Gradebook, Standing
from course_app.classes.models import Student
from course_app.platform.storage.database import db

MAX_REMINDERS = 3

_OWN_STUDENT_ROWS = (
    select(Student)
    .where(Student.user_id == bindparam("user_id"))
    .options(joinedload(Student.classroom))
    .order_by(Student.id.desc())
)


def own_gradebooks(user: User) -> list[tuple[Student, Gradebook]]:
    students = db.scalars(_OWN_STUDENT_ROWS, {"user_id": user.id}).all()
    return [(student, Gradebook(student.classroom, [student])) for student in students]


def unfinished_work(user: User) -> list[tuple[Student, Standing]]:
    """The next few assignments: first those that can still be on time."""
    unfinished = [
        (student, standing)
        for student, book in own_gradebooks(user)
        for standing in book.standings(student)
        if standing.remaining
    ]
    return sorted(unfinished, key=lambda entry: (entry[1].is_past_due, entry[1].due))[:MAX_REMINDERS]
