"""How an account joins a class by its code, and leaves it. No account's work is ever moved. The caller commits."""

import secrets

from sqlalchemy import delete, select, update

from course_app.accounts.links import revoke_password_links, site_url
from course_app.accounts.models import User
from course_app.classes.classroom_models import Classroom, Role, Student, Teacher, lock_class
from course_app.classes.grades.models import Cause
from course_app.classes.grades.updates import lock_grades, update_grades
from course_app.classes.resets import withdraw_reset_links
from course_app.grading.progress import lock_learners
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db, utc_now
from course_app.platform.words import say


def normal_code(text: str) -> str:
    return "".join(filter(str.isalnum, text[:40].upper()))


def class_for_code(text: str) -> Classroom | None:
    return db.scalar(select(Classroom).filter_by(join_code=normal_code(text), is_open=True))


def join_link(classroom: Classroom) -> str:
    return f"{site_url()}/join/{classroom.join_code}"


def student_of(user_id: int, class_id: int) -> Student | None:
    return db.scalar(select(Student).filter_by(class_id=class_id, user_id=user_id))


def join_class(classroom: Classroom, user: User) -> None:
    """Join by code. This never takes a line of the roster, even one with the same address."""
    prepare_to_join(user, classroom.id)
    student = student_of(user.id, classroom.id) or add_unlisted(classroom.id, user)
    student.joined_at = student.joined_at or utc_now()
    update_grades(db, classroom.id, Cause.ROSTER, students=[student], author=user.name)


def prepare_to_join(user: User, class_id: int) -> None:
    lock_class(class_id)  # An assignment that is being changed must not miss the new student.
    if db.scalar(select(Teacher.role).filter_by(class_id=class_id, user_id=user.id)) == Role.ASSISTANT:
        raise Refused(None, say("You are an assistant in this class, so you cannot also be its student."))
    lock_learners(db, [user.id])  # Two requests at once must not each add the user to the class.
    revoke_password_links(user)  # A link that another class's instructor holds would now open this class too.


def add_unlisted(class_id: int, user: User) -> Student:
    email = user.former_email or user.email
    db.add(student := Student(class_id=class_id, email=email, name=user.name, is_listed=False, user_id=user.id))
    return student


def show_new_address(user: User) -> None:
    """Runs when a user has chosen another address. The roster's own lines are the instructor's, and stay."""
    db.execute(update(Student).filter_by(user_id=user.id, is_listed=False).values(email=user.email))


def new_invitation() -> str:
    return secrets.token_hex(24)


def leave_class(student: Student) -> None:
    """The student's own choice. Their line on the roster is the instructor's, and stays."""
    if not student.is_listed:
        remove_student(student)
        return
    lock_grades(student.class_id, student)
    withdraw_reset_links(Student.id == student.id)
    student.user_id, student.joined_at, student.invitation = None, None, student.invitation or new_invitation()
    update_grades(db, student.class_id, Cause.ROSTER, students=[student])


def remove_student(student: Student) -> None:
    lock_grades(student.class_id, student)
    withdraw_reset_links(Student.id == student.id)
    db.execute(delete(Student).filter_by(id=student.id))
