"""Personal links, which give a line of the roster to whoever opens them. The caller commits."""

from enum import Enum, auto

from blinker import Signal
from sqlalchemy import select, update

from course_app.accounts import users
from course_app.accounts.addresses import displace, user_with
from course_app.accounts.links import site_url
from course_app.accounts.models import User
from course_app.classes.classroom_models import Student, lock_class
from course_app.classes.grades.models import Cause
from course_app.classes.grades.updates import update_grades
from course_app.classes.joining import new_invitation, prepare_to_join, student_of
from course_app.classes.matching import match_to_roster, return_extensions, undo_match
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db, utc_now
from course_app.platform.words import say

# Sent with a list of students, when their instructor has asked for their invitations to be mailed.
students_invited = Signal()


class Address(Enum):
    """Who has the invited address."""

    FREE = auto()
    UNPROVEN = auto()  # Someone signed up with it. The invitation may take it from them.
    PROVEN = auto()  # It is verified, or the operator or another class's roster says whose it is.


def renew_invitation(student: Student) -> None:
    if not student.is_listed:
        raise Refused(None, say("Only someone on the roster can be invited."))
    student.invitation = new_invitation()


def invitation_link(student: Student) -> str | None:
    return student.invitation and f"{site_url()}/invitations/{student.invitation}"


def invited_student(token: str) -> Student | None:
    return db.scalar(select(Student).filter_by(invitation=token)) if token.isalnum() else None


def state_of_address(student: Student) -> Address:
    holder = user_with(student.email)
    if holder is None or users.is_unclaimed(holder):
        return Address.FREE
    lines = select(Student.id).filter_by(user_id=holder.id, email=holder.email, is_listed=True)
    is_listed_elsewhere = db.scalar(lines.where(Student.class_id != student.class_id).limit(1)) is not None
    is_proven = holder.is_email_verified or holder.vouched or holder.is_instructor or is_listed_elsewhere
    return Address.PROVEN if is_proven else Address.UNPROVEN


def invited_account(student: Student, name: str, password: str, *, take_address: bool) -> User:
    """The account of a visitor who holds the invitation. A second one is made only if they disown the first."""
    users.require_passwords()
    if user := users.authenticate(student.email, password):
        return user
    holder, state = user_with(student.email), state_of_address(student)
    if holder is None:
        return users.sign_up(student.email, name, password)
    if state is Address.FREE:
        return users.claim(holder, name, password)
    if state is Address.UNPROVEN and take_address:
        displace(holder)
        return users.sign_up(student.email, name, password)
    raise Refused("password", say("This address has an account, and that is not its password."))


def accept_invitation(student: Student, user: User) -> None:
    """Whoever had the line stays in the class, off the roster."""
    lock_class(student.class_id)
    unspent = update(Student).filter_by(id=student.id, invitation=student.invitation)
    if not db.scalar(unspent.values(invitation=None).returning(Student.id)):
        raise Refused(None, say("This invitation has just been used."))
    prepare_to_join(user, student.class_id)
    if student.user_id not in (None, user.id):
        undo_match(student)
    earlier = student_of(user.id, student.class_id)
    if earlier and earlier is not student:
        if earlier.is_listed:
            raise Refused(None, say("Your account is already in this class, as {name}.", name=earlier.label))
        match_to_roster(earlier, student)
    return_extensions(student, keep_for=user.id)
    student.user_id, student.joined_at, student.invitation = user.id, utc_now(), None
    update_grades(db, student.class_id, Cause.ROSTER, students=[student], author=user.name)
