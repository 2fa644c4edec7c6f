"""Who has which role in a class, and changing its staff. The caller commits."""

from sqlalchemy import delete, select

from course_app.accounts.addresses import user_with
from course_app.accounts.models import User
from course_app.classes.classroom_models import Classroom, Role, Student, Teacher, lock_class
from course_app.classes.joining import remove_student, student_of
from course_app.classes.resets import withdraw_reset_links
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.words import say


def role_in(user: User, class_id: int) -> Role | None:
    """Someone who is both staff and a student has the staff's role."""
    if teacher := db.get(Teacher, (class_id, user.id)):
        return Role(teacher.role)
    return Role.STUDENT if student_of(user.id, class_id) else None


def set_staff_role(classroom: Classroom, user: User, role: Role) -> None:
    """Add an instructor or an assistant, or change their role. The caller must know whose account this is."""
    lock_class(classroom.id)
    withdraw_reset_links(Student.user_id == user.id)  # Whoever holds one could now act as staff.
    if role is Role.ASSISTANT and role_in(user, classroom.id) is Role.INSTRUCTOR:
        remove_staff(classroom, user.id)
    if role is Role.ASSISTANT and (student := student_of(user.id, classroom.id)):
        remove_student(student)  # Nobody sets their own grade.
    db.merge(Teacher(class_id=classroom.id, user_id=user.id, role=role.value))


def add_staff(classroom: Classroom, email: str, role: Role) -> None:
    user = instructor_with(email) if role is Role.INSTRUCTOR else _vouched_user_with(email)
    if role is Role.ASSISTANT and user in classroom.teachers:
        raise Refused("email", say("They are an instructor of this class. Remove them first."))
    set_staff_role(classroom, user, role)


def make_assistant(student: Student) -> None:
    """An invitation, or a match that the instructor made, shows whose account this is."""
    if not student.is_listed or student.user_id is None:
        raise Refused(None, say("Only someone who has joined from the roster can become an assistant."))
    set_staff_role(student.classroom, db.get_one(User, student.user_id), Role.ASSISTANT)


def remove_staff(classroom: Classroom, user_id: int) -> None:
    lock_class(classroom.id)
    instructors = db.scalars(select(Teacher.user_id).filter_by(class_id=classroom.id, role=Role.INSTRUCTOR)).all()
    if list(instructors) == [user_id]:
        raise Refused(None, say("A class needs an instructor. Add another first, or delete the class."))
    if user_id in instructors:
        withdraw_reset_links(Student.class_id == classroom.id)
    db.execute(delete(Teacher).filter_by(class_id=classroom.id, user_id=user_id))


def instructor_with(email: str) -> User:
    """Only the operator makes instructors, so their addresses can be trusted."""
    if (user := user_with(email)) and user.is_instructor:
        return user
    raise Refused(
        "email", say("No instructor has this address. The operator adds one with: retrylab user add --instructor")
    )


def _vouched_user_with(email: str) -> User:
    if (user := user_with(email)) and (user.vouched or user.is_instructor):
        return user
    raise Refused(
        "email",
        say(
            "The operator has made no account with this address, and anyone could have signed up with it. "
            "Put them on the roster, and make them an assistant on their page once they have used their invitation."
        ),
    )
