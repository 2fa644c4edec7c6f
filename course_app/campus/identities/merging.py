"""Making one account out of two that belong to one person. The caller has proof of both, and commits.

Every foreign key to `users` is pointed at the account that stays, so most new tables need nothing here. A table in
which the two accounts can have rows with the same key needs an entry in `collisions.RULES`.
"""

from blinker import Signal
from sqlalchemy import Column, delete, select, update

from course_app.accounts.addresses import address_chosen
from course_app.accounts.models import Purpose, Token, User
from course_app.accounts.tokens import revoke_tokens
from course_app.campus.identities import collisions
from course_app.campus.identities.claims import Claim, attach, known_account
from course_app.campus.identities.models import Identity
from course_app.classes.merging import lock_classes_of
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import Base, db
from course_app.platform.words import say

# Sent with the account that stays, once it has everything of both.
accounts_merged = Signal()


def merge_accounts(one: User, other: User) -> User:
    """Returns the account that stays. The logins and one-time links of both end, and their API tokens go on."""
    if one.id == other.id:
        raise Refused(None, say("That is the account to which you are signed in."))
    kept, absorbed = sorted(_locked(one.id, other.id), key=_standing, reverse=True)
    if _issuers(kept) & _issuers(absorbed):
        raise Refused(None, say("Your school knows these accounts as two different people, so they cannot be joined."))
    for user in (kept, absorbed):
        revoke_tokens(user, Token.purpose != Purpose.API)
    for rule in collisions.RULES.values():
        rule(kept, absorbed)
        db.flush()
    for column in columns_naming_users():
        db.execute(update(column.table).where(column == absorbed.id).values({column: kept.id}))
    kept.password_hash = kept.password_hash or absorbed.password_hash
    kept.is_instructor, kept.is_operator = (
        kept.is_instructor or absorbed.is_instructor,
        kept.is_operator or absorbed.is_operator,
    )
    db.execute(delete(User).filter_by(id=absorbed.id))
    db.expire_all()
    address_chosen.send(kept)
    collisions.derive_again(kept)
    accounts_merged.send(kept)
    return kept


def join_identity(claim: Claim, user: User) -> User:
    """Let the identity open this account, which is merged with any that it opened before. Returns the account."""
    other = known_account(claim)
    if other is None and claim.issuer in _issuers(user):
        raise Refused(None, say("This account is already connected to another person at your school."))
    kept = merge_accounts(user, other) if other and other.id != user.id else db.get_one(User, user.id)
    attach(claim, kept)
    return kept


def columns_naming_users() -> list[Column[int]]:
    tables = Base.metadata.sorted_tables
    return [key.parent for table in tables for key in table.foreign_keys if key.column.table.name == "users"]


def _locked(*ids: int) -> list[User]:
    """Until the commit, nobody adds a row for either account. Only a write takes a lock on both databases."""
    lock_classes_of(ids)
    db.execute(update(User).where(User.id.in_(ids)).values(name=User.name))
    return [db.get_one(User, each, with_for_update=True, populate_existing=True) for each in sorted(ids)]


def _standing(user: User) -> tuple[int, ...]:
    """The account that stays keeps its name and address. Others trust an instructor's address, so that comes first."""
    return user.is_instructor, user.vouched, user.address is not None, user.password_hash is not None, -user.id


def _issuers(user: User) -> set[str]:
    return set(db.scalars(select(Identity.issuer).filter_by(user_id=user.id)))
