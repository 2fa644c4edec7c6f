"""One-time links. Whoever issues a link hands it over, unless it is one of those that the site mails."""

from datetime import timedelta

from blinker import Signal
from flask import has_request_context, request
from sqlalchemy import delete

from course_app.accounts.addresses import user_with
from course_app.accounts.models import Purpose, Token, User
from course_app.accounts.own_data import holds_work
from course_app.accounts.tokens import issue_token, live_token, revoke_tokens, spend_token
from course_app.accounts.users import authenticate, create_vouched, has_instructor, set_password
from course_app.platform.forms.refusals import Refused
from course_app.platform.settings import LOCAL_URL, current_settings
from course_app.platform.storage.database import db
from course_app.platform.words import say

MAILED_PASSWORD_LIFETIME = timedelta(hours=1)

# Sent with the user, when a mailed link resets the password of an account whose address nobody had verified.
address_reclaimed = Signal()


def site_url() -> str:
    """The address to put before a path in a link that leaves the site."""
    return current_settings().url or (request.host_url.rstrip("/") if has_request_context() else LOCAL_URL)


def password_link(user: User) -> str:
    """A link that sets the user's password. It replaces any earlier one. The caller commits."""
    revoke_password_links(user)
    secret = issue_token(Purpose.PASSWORD, user)
    return f"{site_url()}/password/{secret}"


def mailed_password_link(user: User) -> str:
    """Anyone can ask for one, so it replaces only those that were mailed."""
    revoke_tokens(user, Token.purpose == Purpose.PASSWORD, Token.label != "")
    secret = issue_token(Purpose.PASSWORD, user, user.email, lifetime=MAILED_PASSWORD_LIFETIME)
    return f"{site_url()}/password/{secret}"


def verification_link(user: User) -> str:
    revoke_tokens(user, Token.purpose == Purpose.VERIFICATION)
    return f"{site_url()}/verify/{issue_token(Purpose.VERIFICATION, user, user.email)}"


def verify_address(secret: str, user: User) -> bool:
    """False unless the link is for this account and its present address."""
    link = live_token(Purpose.VERIFICATION, secret)
    if link is None or (link.user_id, link.label) != (user.id, user.email):
        return False
    revoke_tokens(user, Token.purpose == Purpose.VERIFICATION)
    user.is_email_verified = True
    return True


def revoke_password_links(user: User) -> None:
    revoke_tokens(user, Token.purpose == Purpose.PASSWORD)


def password_link_holder(secret: str) -> User | None:
    """A mailed link ends when the account loses the address."""
    link = live_token(Purpose.PASSWORD, secret)
    user = link and db.get(User, link.user_id)
    return user if link and user and link.label in ("", user.email) else None


def redeem_password_link(secret: str, user: User, password: str) -> None:
    spend_password_link(secret, user)
    set_password(user, password)


def spend_password_link(secret: str, user: User) -> None:
    """The old password may be in other hands, so it ends, and API tokens end along with the logins."""
    link = live_token(Purpose.PASSWORD, secret)
    _spend(Purpose.PASSWORD, secret)
    if user.password_hash is not None:
        revoke_tokens(user)
    if link and link.label:
        if not (user.is_email_verified or user.vouched):
            address_reclaimed.send(user)
        user.is_email_verified = True
    user.password_hash = None


def first_instructor_link(served_at: str) -> str | None:
    """A link that makes the first instructor's account, or None once there is an instructor."""
    if has_instructor():
        return None
    secret = issue_token(Purpose.FIRST_INSTRUCTOR, None)
    db.commit()
    return f"{current_settings().url or served_at}/setup/{secret}"


def opens_first_instructor(secret: str) -> bool:
    return live_token(Purpose.FIRST_INSTRUCTOR, secret) is not None and not has_instructor()


def redeem_first_instructor_link(secret: str, email: str, name: str, password: str) -> User:
    """Someone who tried the course first, and gives that account's password, keeps the account and its work."""
    user = authenticate(email, password)
    if user is None and (holder := user_with(email)) and (holder.vouched or holds_work(holder)):
        raise Refused("password", say("This address has an account. Give its password, or use another address."))
    user = user or create_vouched(email, name)
    make_first_instructor(secret, user)
    set_password(user, password)
    return user


def make_first_instructor(secret: str, user: User) -> None:
    _spend(Purpose.FIRST_INSTRUCTOR, secret)
    db.execute(delete(Token).where(Token.purpose == Purpose.FIRST_INSTRUCTOR))  # Each start of the server made one.
    user.is_instructor = user.is_operator = True


def _spend(purpose: Purpose, secret: str) -> None:
    if not spend_token(purpose, secret):
        raise Refused(None, say("This link has just been used."))
