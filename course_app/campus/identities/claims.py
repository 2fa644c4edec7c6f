"""From what an issuer says about a person to their account. The caller has checked the signature, and commits."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from flask import flash, render_template
from markupsafe import Markup
from sqlalchemy import delete, select

from course_app.accounts import logins
from course_app.accounts.addresses import choose_address, free_address, no_address, user_with
from course_app.accounts.models import User
from course_app.accounts.rules import MAX_NAME, normal_email, without_controls
from course_app.campus.identities.models import Identity
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.words import say

MAX_SUBJECT = 255  # OpenID Connect and LTI both set this limit.
NAMELESS = "Learner"


@dataclass(frozen=True, kw_only=True)
class Claim:
    """The name and the address may be anything that the issuer sent. One that is unusable counts as absent."""

    issuer: str
    subject: str
    name: object = None
    email: object = None
    is_email_verified: bool = False

    def __post_init__(self) -> None:
        if not (isinstance(self.subject, str) and 0 < len(self.subject) <= MAX_SUBJECT and self.subject.isprintable()):
            raise Refused(None, say("The other system did not say who you are."))

    @property
    def address(self) -> str | None:
        with suppress(Refused):
            return normal_email(self.email) if isinstance(self.email, str) else None
        return None

    @property
    def usable_name(self) -> str:
        words = self.name.split() if isinstance(self.name, str) else []
        name = without_controls(" ".join(words)).strip() or (self.address or NAMELESS).partition("@")[0]
        return name[:MAX_NAME]


def known_account(claim: Claim) -> User | None:
    return db.scalar(select(User).join(Identity).filter_by(issuer=claim.issuer, subject=claim.subject))


def account_for(claim: Claim) -> User:
    """The identity's account, which is made if there is none. It gets the claimed address only if that is free.

    If two transactions make the same account at once, the second fails with `IntegrityError`.
    """
    if (user := known_account(claim)) is None:
        db.add(user := User(name=claim.usable_name, email=_free_or_none(claim.address) or no_address()))
        db.flush()
    attach(claim, user)
    return user


def attach(claim: Claim, user: User) -> None:
    """Let the identity open this account. The caller has proof of both, and knows that no other account has it."""
    db.merge(Identity(issuer=claim.issuer, subject=claim.subject, user_id=user.id, email=claim.address))
    if claim.is_email_verified and claim.address == user.email:
        user.is_email_verified = True
    db.flush()


def sign_in_with(claim: Claim) -> User:
    """Sign this browser in, in place of whoever it was. If the address is another account's, offer to join the two."""
    user = account_for(claim)
    _fill_gaps(user, claim)
    logins.sign_in(user, by_identity=True)
    if user.address is None and claim.address and user_with(claim.address):
        flash(Markup(render_template("campus/address_in_use.html", email=claim.address)), "warn")
    return user


def identities_of(user: User) -> Sequence[Identity]:
    return db.scalars(select(Identity).filter_by(user_id=user.id).order_by(Identity.created_at)).all()


def forget_strangers(user: User) -> None:
    """The owner of the address has taken the account. Whoever signed up with it must not keep a way in."""
    db.execute(delete(Identity).where(Identity.user_id == user.id, Identity.email.is_distinct_from(user.email)))


def _fill_gaps(user: User, claim: Claim) -> None:
    """An issuer that once gave no name or address may give them now. What the account has is never overwritten."""
    if user.name == NAMELESS:
        user.name = claim.usable_name
    if user.address is None and (free := _free_or_none(claim.address)):
        user.is_email_verified = claim.is_email_verified
        choose_address(user, free)


def _free_or_none(address: str | None) -> str | None:
    with suppress(Refused):
        return free_address(address or "")
    return None
