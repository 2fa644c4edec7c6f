"""Who may hand out a password-reset link. Such a link opens the whole account, so the rule is narrow."""

from enum import Enum, auto

from sqlalchemy import ColumnElement, select

from course_app.accounts.links import password_link, revoke_password_links
from course_app.accounts.models import User
from course_app.classes.classroom_models import Student, Teacher, taught_by
from course_app.grading.progress import lock_learners
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.words.templates import translatable


class Obstacle(Enum):
    NO_ACCOUNT = auto()
    IS_INSTRUCTOR = auto()
    IS_STAFF = auto()
    NEVER_JOINED = auto()
    IN_ANOTHER_CLASS = auto()

    @property
    def message(self) -> str:
        return say(_MESSAGES[self])


_MESSAGES = {
    Obstacle.NO_ACCOUNT: translatable("This student has no account in the class yet. Send them their invitation."),
    Obstacle.IS_INSTRUCTOR: translatable(
        "This is an instructor's account, so only the operator can reset its password, with: retrylab user reset"
    ),
    Obstacle.IS_STAFF: translatable(
        "This account teaches or assists in a class, so only the operator can reset its password, "
        "with: retrylab user reset"
    ),
    Obstacle.NEVER_JOINED: translatable(
        "This student was added by the site's operator or an LMS, and has used no class code or invitation. "
        "Only the operator can reset their password, with: retrylab user reset"
    ),
    Obstacle.IN_ANOTHER_CLASS: translatable(
        "This account is also in a class that you do not teach, so only the operator can reset its password, "
        "with: retrylab user reset"
    ),
}


def reset_obstacle(student: Student, instructor: User) -> Obstacle | None:
    """Why this instructor may not reset this student's password, or None if they may."""
    if student.user_id is None:
        return Obstacle.NO_ACCOUNT
    if db.get_one(User, student.user_id).is_instructor:
        return Obstacle.IS_INSTRUCTOR
    if db.scalar(select(Teacher.class_id).filter_by(user_id=student.user_id).limit(1)):
        return Obstacle.IS_STAFF
    if student.joined_at is None:
        return Obstacle.NEVER_JOINED
    elsewhere = select(Student.id).where(Student.user_id == student.user_id, ~taught_by(instructor))
    return Obstacle.IN_ANOTHER_CLASS if db.scalar(elsewhere.limit(1)) else None


def issue_reset_link(student: Student, instructor: User) -> str:
    if student.user_id:
        lock_learners(db, [student.user_id])
    if obstacle := reset_obstacle(student, instructor):
        raise Refused(None, obstacle.message)
    return password_link(db.get_one(User, student.user_id))


def withdraw_reset_links(*conditions: ColumnElement[bool]) -> None:
    """Call before any change to who teaches these students, so that no link outlives the right to issue it."""
    for user in db.scalars(
        select(User).join(Student).where(Student.joined_at.is_not(None), *conditions).distinct()
    ).all():
        revoke_password_links(user)
