"""Who may hand out a password-reset link. Such a link opens the whole account, so the rule is narrow."""

from sqlalchemy import ColumnElement, select

from course_app.accounts.links import password_link, revoke_password_links
from course_app.accounts.models import User
from course_app.classes.models import Student, taught_by
from course_app.grading.progress import lock_learners
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db


def reset_obstacle(student: Student, instructor: User) -> str | None:
    """Why this instructor may not reset this student's password, or None if they may."""
    if student.user_id is None:
        return "This student has no account in the class yet. Send them their invitation."
    elsewhere = select(Student.id).where(Student.user_id == student.user_id, ~taught_by(instructor))
    if db.get_one(User, student.user_id).is_instructor:
        reason = "This is an instructor's account"
    elif student.joined_at is None:
        reason = "This student was added by the site's operator, and has not used the class code or an invitation"
    elif db.scalar(elsewhere.limit(1)):
        reason = "This account is also in a class that you do not teach"
    else:
        return None
    return f"{reason}, so only the operator can reset its password, with: retrylab user reset"


def issue_reset_link(student: Student, instructor: User) -> str:
    if student.user_id:
        lock_learners(db, [student.user_id])
    if obstacle := reset_obstacle(student, instructor):
        raise Refused(None, obstacle)
    return password_link(db.get_one(User, student.user_id))


def withdraw_reset_links(*places: ColumnElement[bool]) -> None:
    """Call before any change to who teaches these students, so that no link outlives the right to issue it."""
    for user in db.scalars(select(User).join(Student).where(Student.joined_at.is_not(None), *places).distinct()).all():
        revoke_password_links(user)
