"""Making accounts, and checking and changing their passwords. The caller commits."""

from blinker import Signal
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from course_app.accounts.addresses import displace, free_address, present_and_displaced, user_with
from course_app.accounts.models import Purpose, Token, User
from course_app.accounts.own_data import holds_work
from course_app.accounts.passwords import hash_password, password_matches
from course_app.accounts.rules import MAX_NAME, normal_email, normal_name
from course_app.accounts.tokens import revoke_tokens
from course_app.platform.forms.refusals import Refused
from course_app.platform.settings import current_settings
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.words.templates import translatable

# Sent with the user, once they have made an account with an address that they typed.
signed_up = Signal()

_HAS_ACCOUNT = translatable("{address} has an account already. `retrylab user reset` gives it a new password.")
_HAS_WORK = translatable(
    "{address} has an account already, with work in it. `retrylab user reset` gives it a new password. "
    "If someone else made it, `retrylab user add --take-address` gives the address to a new account."
)


def require_passwords() -> None:
    """Before a password signs anyone in, or a new one is set."""
    if current_settings().passwords == "off":
        raise Refused(None, say("This site has no passwords. Sign in through your school."))


def has_instructor() -> bool:
    return db.scalar(select(User.id).where(User.is_instructor).limit(1)) is not None


def authenticate(email: str, password: str) -> User | None:
    """A displaced account still opens with its former address, so that its owner can get in to choose another."""
    return next((user for user in present_and_displaced(email) if password_matches(user.password_hash, password)), None)


def sign_up(email: str, name: str, password: str) -> User:
    require_passwords()
    user = _insert(User(name=normal_name(name), email=free_address(email), password_hash=hash_password(password)))
    signed_up.send(user)
    return user


def create_vouched(
    email: str, name: str | None, *, is_instructor: bool = False, is_operator: bool = False, take_address: bool = False
) -> User:
    """An account made by the operator. It has no password until its one-time link is used.

    Whoever signed up with the address is displaced, never promoted. If they have work, that needs `take_address`.
    """
    email = normal_email(email)
    if holder := user_with(email):
        if holder.vouched or holder.is_instructor:
            raise Refused("email", say(_HAS_ACCOUNT, address=email))
        if holds_work(holder) and not take_address:
            raise Refused("email", say(_HAS_WORK, address=email))
        displace(holder)
    is_operator = is_operator or (is_instructor and not has_instructor())
    user = User(email=free_address(email), name=normal_name(name or email.partition("@")[0][:MAX_NAME]), vouched=True)
    user.is_instructor, user.is_operator = is_instructor or is_operator, is_operator
    return _insert(user)


def is_unclaimed(user: User) -> bool:
    """Whether the operator made this learner's account, and nobody has used it. An identity counts as work."""
    return user.password_hash is None and not user.is_instructor and not holds_work(user)


def claim(user: User, name: str, password: str) -> User:
    """Give an unclaimed account to someone who did not come by the operator's link, and so is not vouched for."""
    require_passwords()
    revoke_tokens(user)
    user.name, user.password_hash, user.vouched = normal_name(name), hash_password(password), False
    signed_up.send(user)
    return user


def set_password(user: User, password: str) -> None:
    """Also ends the user's logins and their password links."""
    require_passwords()
    user.password_hash = hash_password(password)
    revoke_tokens(user, Token.purpose != Purpose.API)


def _insert(user: User) -> User:
    db.add(user)
    try:
        db.flush()
    except IntegrityError:
        db.rollback()
        raise Refused("email", say("An account with this address has just been made. Sign in to it.")) from None
    return user
