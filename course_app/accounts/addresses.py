"""An address names one account. The caller commits.

Nobody verifies an address at sign-up, so its real owner may find it taken. An invitation or the operator can then give
it to a new account. The displaced account keeps all its work, and its owner is asked to choose another address.
"""

import secrets
from collections.abc import Sequence

from blinker import Signal
from sqlalchemy import or_, select

from course_app.accounts.models import STAND_IN, User
from course_app.accounts.rules import normal_email
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.words import say

# Sent with the user, once they have chosen a new address.
address_chosen = Signal()


def user_with(email: str) -> User | None:
    return db.scalar(select(User).filter_by(email=normal_email(email)))


def present_and_displaced(email: str) -> Sequence[User]:
    """The address's account, and any that lost the address and have not chosen another. Newest first."""
    email = normal_email(email)
    query = select(User).where(or_(User.email == email, User.former_email == email))
    return db.scalars(query.order_by(User.id.desc())).all()


def free_address(text: str) -> str:
    """The address in its normal form, if an account may take it."""
    email = normal_email(text)
    if STAND_IN.search(email):
        raise Refused("email", say("This site keeps addresses with that ending for its own use. Enter another."))
    if user_with(email):
        raise Refused(
            "email", say("An account with this address exists. Sign in, or open your invitation if you have one.")
        )
    return email


def no_address() -> str:
    """A stand-in for a new account that has none."""
    return f"no-address@account.{secrets.randbelow(10**15)}.invalid"


def displace(user: User) -> None:
    """Free the user's address for another account."""
    user.former_email, user.email = user.email, f"{user.email}.{user.id}.invalid"
    user.is_email_verified = False
    db.flush()


def choose_address(user: User, email: str) -> None:
    if user.address:
        raise Refused(None, say("Your account has its address already."))
    user.email, user.former_email, user.vouched = free_address(email), None, False
    address_chosen.send(user)
