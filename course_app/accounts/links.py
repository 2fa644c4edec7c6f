"""One-time links. The site sends no mail, so whoever issues a link hands it over."""

from flask import has_request_context, request
from sqlalchemy import delete

from course_app.accounts.addresses import user_with
from course_app.accounts.models import Purpose, Token, User
from course_app.accounts.own_data import holds_work
from course_app.accounts.tokens import issue_token, live_token, revoke_tokens, spend_token, token_holder
from course_app.accounts.users import authenticate, create_vouched, has_instructor, set_password
from course_app.platform.forms.refusals import Refused
from course_app.platform.settings import LOCAL_URL, current_settings
from course_app.platform.storage.database import db


def site_url() -> str:
    """The address to put before a path in a link that leaves the site."""
    return current_settings().url or (request.host_url.rstrip("/") if has_request_context() else LOCAL_URL)


def password_link(user: User) -> str:
    """A link that sets the user's password. It replaces any earlier one. The caller commits."""
    revoke_password_links(user)
    secret = issue_token(Purpose.PASSWORD, user)
    return f"{site_url()}/password/{secret}"


def revoke_password_links(user: User) -> None:
    revoke_tokens(user, Token.purpose == Purpose.PASSWORD)


def password_link_holder(secret: str) -> User | None:
    return token_holder(Purpose.PASSWORD, secret)


def redeem_password_link(secret: str, user: User, password: str) -> None:
    """The old password may be in other hands, so API tokens end along with the logins."""
    _spend(Purpose.PASSWORD, secret)
    if user.password_hash is not None:
        revoke_tokens(user)
    set_password(user, password)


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
    _spend(Purpose.FIRST_INSTRUCTOR, secret)
    db.execute(delete(Token).where(Token.purpose == Purpose.FIRST_INSTRUCTOR))  # Each start of the server made one.
    user = authenticate(email, password)
    if user is None and (holder := user_with(email)) and (holder.vouched or holds_work(holder)):
        raise Refused("password", "This address has an account. Give its password, or use another address.")
    user = user or create_vouched(email, name)
    user.is_instructor = user.is_operator = True
    set_password(user, password)
    return user


def _spend(purpose: Purpose, secret: str) -> None:
    if not spend_token(purpose, secret):
        raise Refused(None, "This link has just been used.")
