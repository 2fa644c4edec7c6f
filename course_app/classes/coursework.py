"""What a learner sees of their classes: their own due dates and marks, and nothing of anyone else's."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import joinedload

from course_app.accounts.models import User
from course_app.classes.gradebook import Gradebook, Standing
from course_app.classes.models import Student
from course_app.platform.storage.database import db

MAX_REMINDERS = 3

_PLACES = (
    select(Student)
    .where(Student.user_id == bindparam("user_id"))
    .options(joinedload(Student.classroom))
    .order_by(Student.id.desc())
)


def own_gradebooks(user: User) -> list[tuple[Student, Gradebook]]:
    return [(place, Gradebook(place.classroom, [place])) for place in db.scalars(_PLACES, {"user_id": user.id}).all()]


def unfinished_work(user: User) -> list[tuple[Student, Standing]]:
    """The next few assignments: first those that can still be on time."""
    unfinished = [
        (place, standing)
        for place, book in own_gradebooks(user)
        for standing in book.standings(place)
        if standing.remaining
    ]
    return sorted(unfinished, key=lambda entry: (entry[1].is_past_due, entry[1].due))[:MAX_REMINDERS]
