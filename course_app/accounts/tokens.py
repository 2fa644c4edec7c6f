"""Issuing, checking and revoking the random secrets that stand for a user. The caller commits."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, bindparam, delete, or_, select

from course_app.accounts.models import Purpose, Token, User
from course_app.accounts.rules import normal_name
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db, utc_now
from course_app.platform.words import say

MAX_API_TOKENS = 50
MAX_LOGINS = 1000  # A further sign-in ends the account's oldest login.
LIFETIMES = {
    Purpose.LOGIN: timedelta(days=30),
    Purpose.PASSWORD: timedelta(days=7),
    Purpose.VERIFICATION: timedelta(days=7),
    Purpose.FIRST_INSTRUCTOR: timedelta(days=7),
    Purpose.LTI_REGISTRATION: timedelta(days=7),
}

_IS_LIVE = (
    Token.digest == bindparam("presented"),
    Token.purpose == bindparam("wanted"),
    or_(Token.expires_at.is_(None), Token.expires_at > bindparam("now")),
)
# Built once, because nearly every request runs it.
_HOLDER = select(User).join(Token).where(*_IS_LIVE)


def issue_token(purpose: Purpose, user: User | None, label: str = "", *, lifetime: timedelta | None = None) -> str:
    secret = secrets.token_hex(20)
    user_id = user.id if user else None
    expires_at = utc_now() + (lifetime or LIFETIMES[purpose]) if purpose in LIFETIMES else None
    db.execute(delete(Token).where(Token.user_id == user_id, Token.expires_at < utc_now()))
    if purpose == Purpose.LOGIN:
        logins = select(Token.id).filter_by(user_id=user_id, purpose=purpose).order_by(Token.id.desc())
        db.execute(delete(Token).where(Token.id.in_(logins.offset(MAX_LOGINS - 1))))
    db.add(Token(digest=_digest(secret), purpose=purpose, user_id=user_id, label=label, expires_at=expires_at))
    return secret


def issue_api_token(user: User, label: str) -> str:
    if len(api_tokens(user)) >= MAX_API_TOKENS:
        limit = say("An account can hold {most} tokens. Revoke one on its Account page first.", most=MAX_API_TOKENS)
        raise Refused("label", limit)
    return issue_token(Purpose.API, user, normal_name(label, field="label"))


def api_tokens(user: User) -> Sequence[Token]:
    return db.scalars(select(Token).filter_by(user_id=user.id, purpose=Purpose.API).order_by(Token.id)).all()


def revoke_api_token(user: User, token_id: str) -> bool:
    """False if the user has no API token with this id."""
    chosen = [token.id for token in api_tokens(user) if str(token.id) == token_id]
    revoke_tokens(user, Token.id.in_(chosen))
    return bool(chosen)


def token_holder(purpose: Purpose, secret: str) -> User | None:
    return db.scalar(_HOLDER, _presented(purpose, secret))


def live_token(purpose: Purpose, secret: str) -> Token | None:
    return db.scalar(select(Token).where(*_IS_LIVE), _presented(purpose, secret))


def spend_token(purpose: Purpose, secret: str) -> bool:
    """Delete the token. Of several requests that present it at once, exactly one gets True."""
    spent = db.connection().execute(delete(Token).where(*_IS_LIVE), _presented(purpose, secret))
    return spent.rowcount == 1


def revoke_tokens(user: User, *conditions: ColumnElement[bool]) -> None:
    db.execute(delete(Token).where(Token.user_id == user.id, *conditions))


def _presented(purpose: Purpose, secret: str) -> dict[str, object]:
    return {"presented": _digest(secret), "wanted": purpose, "now": utc_now()}


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
