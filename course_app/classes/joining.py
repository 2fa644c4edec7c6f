"""How an account takes and leaves a place in a class. No account's work is ever moved. The caller commits."""

import secrets

from sqlalchemy import delete, select, update

from course_app.accounts.links import revoke_password_links, site_url
from course_app.accounts.models import User
from course_app.classes.models import Classroom, Extension, Student
from course_app.classes.resets import withdraw_reset_links
from course_app.grading.progress import lock_learners
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db, utc_now


def normal_code(text: str) -> str:
    return "".join(filter(str.isalnum, text[:40].upper()))


def class_for_code(text: str) -> Classroom | None:
    return db.scalar(select(Classroom).filter_by(join_code=normal_code(text), is_open=True))


def join_link(classroom: Classroom) -> str:
    return f"{site_url()}/join/{classroom.join_code}"


def place_of(user_id: int, class_id: int) -> Student | None:
    return db.scalar(select(Student).filter_by(class_id=class_id, user_id=user_id))


def join_class(classroom: Classroom, user: User) -> None:
    """Join by code. This never takes a place on the roster, even one with the same address."""
    _prepare_to_join(user)
    student = place_of(user.id, classroom.id) or _unlisted_place(classroom.id, user)
    student.joined_at = student.joined_at or utc_now()


def new_invitation() -> str:
    return secrets.token_hex(24)


def renew_invitation(student: Student) -> None:
    if not student.is_listed:
        raise Refused(None, "Only someone on the roster can be invited.")
    student.invitation = new_invitation()


def invitation_link(student: Student) -> str | None:
    return student.invitation and f"{site_url()}/invitations/{student.invitation}"


def invited_student(token: str) -> Student | None:
    return db.scalar(select(Student).filter_by(invitation=token)) if token.isalnum() else None


def accept_invitation(student: Student, user: User) -> None:
    """Give the place to the link's holder. Whoever had it stays in the class, off the roster."""
    unspent = update(Student).filter_by(id=student.id, invitation=student.invitation)
    if not db.scalar(unspent.values(invitation=None).returning(Student.id)):
        raise Refused(None, "This invitation has just been used.")
    _prepare_to_join(user)
    if student.user_id not in (None, user.id):
        displaced, joined_at = db.get_one(User, student.user_id), student.joined_at
        student.user_id = None
        db.flush()
        _unlisted_place(student.class_id, displaced).joined_at = joined_at
    earlier = place_of(user.id, student.class_id)
    if earlier and earlier is not student:
        if earlier.is_listed:
            raise Refused(None, f"Your account is already in this class, as {earlier.label}.")
        match_to_roster(earlier, student)
    student.user_id, student.joined_at = user.id, utc_now()


def match_to_roster(joined: Student, listed: Student) -> None:
    """Two places are one person. The invitation stays good, so a mistaken match locks nobody out."""
    if joined.is_listed or listed.user_id is not None:
        raise Refused(None, "Match someone who joined by code with someone on the roster who has not joined.")
    for extension in db.scalars(select(Extension).filter_by(student_id=joined.id)).all():
        rival = db.get(Extension, (extension.assignment_id, listed.id))
        due = max(extension.due, rival.due) if rival else extension.due
        db.merge(Extension(assignment_id=extension.assignment_id, student_id=listed.id, due=due))
    user_id, joined_at = joined.user_id, joined.joined_at
    db.execute(delete(Student).filter_by(id=joined.id))
    listed.user_id, listed.joined_at = user_id, joined_at


def leave_class(student: Student) -> None:
    """The student's own choice. Their line on the roster is the instructor's, and stays."""
    if not student.is_listed:
        remove_student(student)
        return
    withdraw_reset_links(Student.id == student.id)
    student.user_id, student.joined_at, student.invitation = None, None, new_invitation()


def remove_student(student: Student) -> None:
    withdraw_reset_links(Student.id == student.id)
    db.execute(delete(Student).filter_by(id=student.id))


def _prepare_to_join(user: User) -> None:
    lock_learners(db, [user.id])  # so that a double click makes one place
    revoke_password_links(user)  # one from another class's instructor would now open this class too


def _unlisted_place(class_id: int, user: User) -> Student:
    student = Student(class_id=class_id, email=user.email, name=user.name, is_listed=False, user_id=user.id)
    db.add(student)
    return student
