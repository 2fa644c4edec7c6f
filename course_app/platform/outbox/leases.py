"""Taking a message for delivery, and recording the outcome. A lease keeps all other processes away from it."""

import random
import secrets
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, delete, func, or_, select, update

from course_app.platform.outbox.kinds import Kind, NotDelivered, TryLater
from course_app.platform.outbox.models import Message
from course_app.platform.storage.database import db, utc_now

LEASE = timedelta(seconds=20)  # how long a killed process keeps its messages
LONGEST_BACKOFF_SECONDS = 300
LONGEST_PAUSE_SECONDS = 24 * 3600
KEEP_REFUSED = timedelta(days=180)
MAX_DETAIL = 300
_OTHER = Message.__table__.alias()


def count_due(kinds: Collection[str]) -> dict[str, int]:
    """By receiver."""
    counts = db.execute(select(Message.receiver, func.count()).where(*_is_due(kinds)).group_by(Message.receiver))
    return dict(counts.all())


def take_next(kinds: Collection[str], receiver: str) -> Message | None:
    """The message that has been due longest, as it is now. Later changes to its row do not show in it."""
    first = select(Message.id).filter_by(receiver=receiver).where(*_is_due(kinds)).order_by(Message.ready_at).limit(1)
    taken = update(Message).where(Message.id == first.with_for_update(skip_locked=True).scalar_subquery())
    leased = taken.values(lease=secrets.token_hex(16), lease_until=utc_now() + LEASE)
    row = db.connection().execute(leased.returning(Message.__table__)).mappings().first()
    db.commit()
    return Message(**row) if row else None


def renew(message: Message) -> None:
    _update(message, lease_until=utc_now() + LEASE)
    db.commit()


def settle(message: Message, kind: Kind, failure: NotDelivered | None) -> None:
    """The outcome is about the version that was taken. A replacement is only released."""
    same_version = Message.version == message.version
    if failure is None:
        db.execute(delete(Message).filter_by(id=message.id, lease=message.lease).where(same_version))
    else:
        _update(message, same_version, **_after_failure(message, kind, failure))
    if isinstance(failure, TryLater) and failure.pause:
        _update(message, pause_until=utc_now() + timedelta(seconds=min(failure.pause, LONGEST_PAUSE_SECONDS)))
    _update(message, lease=None, lease_until=None)
    db.commit()


def forget_old_refusals() -> None:
    db.execute(delete(Message).where(Message.ready_at.is_(None), Message.posted_at < utc_now() - KEEP_REFUSED))
    db.commit()


def _is_due(kinds: Collection[str]) -> list[ColumnElement[bool]]:
    now = utc_now()
    return [
        Message.kind.in_(kinds),
        Message.ready_at <= now,
        or_(Message.lease_until.is_(None), Message.lease_until < now),
        Message.receiver.not_in(select(_OTHER.c.receiver).where(_OTHER.c.pause_until > now)),
    ]


def _after_failure(message: Message, kind: Kind, failure: NotDelivered) -> dict[str, Any]:
    backoff = min(2 ** min(message.attempts, 20), LONGEST_BACKOFF_SECONDS) * random.uniform(0.5, 1)
    goes_on = isinstance(failure, TryLater) and utc_now() < message.posted_at + kind.give_up_after
    return {
        "ready_at": utc_now() + timedelta(seconds=backoff) if goes_on else None,
        "attempts": message.attempts + 1,
        "reason": failure.reason.value,
        "detail": "".join(each if each.isprintable() else " " for each in failure.detail[:MAX_DETAIL]),
    }


def _update(message: Message, *conditions: ColumnElement[bool], **values: Any) -> None:
    held = update(Message).filter_by(id=message.id, lease=message.lease)
    db.connection().execute(held.where(*conditions).values(values))
