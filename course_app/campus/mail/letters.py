"""Each letter, from posting to delivery. Its link is made only at delivery, so the outbox holds no secret.

It is written in the locale that its recipient has chosen, or else in that of whoever asked for it.
"""

from collections.abc import Iterable
from datetime import timedelta

from flask import render_template
from sqlalchemy import select

from course_app.accounts import links
from course_app.accounts.models import User
from course_app.campus.identities.claims import identities_of
from course_app.classes.classroom_models import Student
from course_app.classes.invitations import invitation_link
from course_app.platform.outbox.kinds import Kind
from course_app.platform.outbox.messages import Outgoing, post, undelivered
from course_app.platform.outbox.models import Message
from course_app.platform.settings import current_settings
from course_app.platform.storage.database import db
from graders.words.locales import current_locale, reading_in

RECEIVER = "mail"
# Someone is waiting for these, so they do not queue behind a class's invitations.
URGENT_RECEIVER = "urgent mail"


def post_invitations(students: Iterable[Student]) -> int:
    """To those of them who have not joined. Returns how many that is."""
    asked = {"locale": current_locale()}
    letters = [
        Outgoing(
            kind=INVITATION.name, subject=str(each.id), receiver=RECEIVER, topic=_topic(each.class_id), payload=asked
        )
        for each in students
        if _is_waiting(each)
    ]
    post(db, letters)
    return len(letters)


def undelivered_invitations(class_id: int, students: Iterable[Student]) -> list[tuple[Student, Message]]:
    messages = {message.subject: message for message in undelivered(db, INVITATION.name, _topic(class_id))}
    return [(each, messages[str(each.id)]) for each in students if _is_waiting(each) and str(each.id) in messages]


def post_to_owner(kind: Kind, user: User | None) -> None:
    """With no user it posts a letter that goes nowhere, so that the time of a reply does not tell the two apart."""
    user_id, email = (user.id, user.email) if user else (None, None)
    payload = {"email": email, "locale": current_locale()}
    letter = Outgoing(kind=kind.name, subject=str(user_id), receiver=URGENT_RECEIVER, payload=payload, user_id=user_id)
    post(db, [letter])


def _deliver_invitation(message: Message) -> None:
    student = db.get(Student, int(message.subject))
    if student and _is_waiting(student):
        _send(message, student.email, "invitation", student=student, link=invitation_link(student))


def _deliver_verification(message: Message) -> None:
    if (user := _owner(message)) and not user.is_email_verified:
        _send(message, user.email, "verification", link=links.verification_link(user))


def _deliver_password_link(message: Message) -> None:
    if (user := _owner(message)) is None:
        return
    # An address that a school's system gave without verifying it may be someone else's, and must not open the account.
    if user.password_hash is None and not (user.is_email_verified or user.vouched) and identities_of(user):
        _send(message, user.email, "no_password")
    else:
        _send(message, user.email, "password", link=links.mailed_password_link(user))


def _owner(message: Message) -> User | None:
    """The account, if it still has the address for which the letter was asked."""
    user = db.get(User, message.user_id) if message.user_id else None
    return user if user and user.address == message.payload["email"] else None


def _send(message: Message, address: str, template: str, **values: object) -> None:
    """A template's first line is the subject, and an empty line follows it."""
    from course_app.campus.mail import smtp  # A command that only posts letters does not need it.

    settings, chosen = current_settings(), db.scalar(select(User.locale).filter_by(email=address))
    with reading_in(chosen or message.payload["locale"]):
        letter = render_template(f"campus/letters/{template}.txt", site=settings.url, **values)
    subject, _, text = letter.partition("\n\n")
    db.commit()
    smtp.send(settings, address, subject, text)


def _is_waiting(student: Student) -> bool:
    return student.user_id is None and student.invitation is not None


def _topic(class_id: int) -> str:
    return f"class:{class_id}"


INVITATION = Kind("mail.invitation", _deliver_invitation, give_up_after=timedelta(days=5))
VERIFICATION = Kind("mail.verification", _deliver_verification, give_up_after=timedelta(days=5))
PASSWORD_LINK = Kind("mail.password", _deliver_password_link, give_up_after=timedelta(days=1))
