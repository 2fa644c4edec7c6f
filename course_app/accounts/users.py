"""Making, finding and changing accounts. The caller commits."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from course_app.accounts.models import Purpose, Token, User
from course_app.accounts.passwords import hash_password, password_matches
from course_app.accounts.rules import MAX_NAME, normal_email, normal_name
from course_app.accounts.tokens import revoke_tokens
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db

TAKEN = "An account with this address exists. Sign in, or use your invitation link if you have one."


def users_with(email: str) -> Sequence[User]:
    """Oldest first."""
    return db.scalars(select(User).where(User.email == normal_email(email)).order_by(User.id)).all()


def vouched_user(email: str) -> User | None:
    return next((user for user in users_with(email) if user.vouched), None)


def has_instructor() -> bool:
    return db.scalar(select(User.id).where(User.is_instructor).limit(1)) is not None


def authenticate(email: str, password: str) -> User | None:
    """If the password fits several accounts, the newest: that is the one with the role or the place in a class."""
    return next((user for user in reversed(users_with(email)) if password_matches(user.password_hash, password)), None)


def sign_up(email: str, name: str, password: str) -> User:
    user = User(email=normal_email(email), name=normal_name(name), password_hash=hash_password(password))
    if users_with(email):
        raise Refused("email", TAKEN)
    return _insert(user)


def create_invited(email: str, name: str, password: str) -> User:
    """An account for the holder of an invitation, even if somebody else signed up with their address.

    Whoever knows the password of an account with that address owns it, and keeps it.
    """
    return authenticate(email, password) or _insert_beside_namesakes(
        User(email=normal_email(email), name=normal_name(name), password_hash=hash_password(password))
    )


def create_vouched(email: str, name: str | None, *, is_instructor: bool = False, is_operator: bool = False) -> User:
    """An account made by the operator. It has no password until its one-time link is used."""
    email = normal_email(email)
    if vouched_user(email):
        raise Refused("email", f"{email} has an account already. `retrylab user reset` gives it a new password.")
    name = normal_name(name or email.partition("@")[0][:MAX_NAME])
    is_operator = is_operator or (is_instructor and not has_instructor())
    user = User(
        email=email, name=name, is_instructor=is_instructor or is_operator, is_operator=is_operator, vouched=True
    )
    return _insert_beside_namesakes(user)


def confirm_password(user: User, password: str, *, field: str) -> None:
    if not password_matches(user.password_hash, password):
        raise Refused(field, "That is not your password.")


def set_password(user: User, password: str) -> None:
    """Also ends the user's logins and voids their password links."""
    user.password_hash = hash_password(password)
    revoke_tokens(user, Token.purpose != Purpose.API)


def _insert_beside_namesakes(user: User) -> User:
    user.namesake = max((other.namesake + 1 for other in users_with(user.email)), default=0)
    return _insert(user)


def _insert(user: User) -> User:
    db.add(user)
    try:
        db.flush()
    except IntegrityError:
        db.rollback()
        raise Refused("email", TAKEN) from None
    return user
