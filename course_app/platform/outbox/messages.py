"""Posting messages, and listing them for a page. The caller commits, so any process may post."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from course_app.platform.outbox.models import Message
from course_app.platform.storage.database import utc_now

_UNTRIED = {"attempts": 0, "reason": None, "detail": ""}


@dataclass(frozen=True, kw_only=True)
class Outgoing:
    kind: str
    subject: str  # A newer message of the same kind and subject replaces this one, and is never sent beside it.
    receiver: str  # the system that gets it. A slow or paused one holds up only its own messages.
    payload: dict[str, Any]  # It is stored as plain JSON, so make any secret at the time of delivery.
    topic: str = ""  # what a page lists it by, such as "class:7"
    user_id: int | None = None  # the account with which it is deleted


def post(session: Session, messages: Iterable[Outgoing]) -> None:
    now = utc_now()
    latest = {(message.kind, message.subject): vars(message) for message in messages}
    # In one order, so that two transactions cannot each wait for a row that the other has written.
    rows = [latest[key] | _UNTRIED | {"posted_at": now, "ready_at": now} for key in sorted(latest)]
    if not rows:
        return
    session.flush()
    connection = session.connection()
    insert = import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(Message).values(version=1)
    replacement = {name: insert.excluded[name] for name in rows[0]} | {"version": Message.version + 1}
    connection.execute(insert.on_conflict_do_update(index_elements=["kind", "subject"], set_=replacement), rows)


def undelivered(session: Session, kind: str, topic: str) -> Sequence[Message]:
    """Those that wait and those that were refused, oldest first."""
    query = select(Message).filter_by(kind=kind, topic=topic).order_by(Message.posted_at, Message.id)
    return session.scalars(query.execution_options(populate_existing=True)).all()


def retry_now(session: Session, kind: str, topic: str) -> None:
    """For when someone has mended the cause. A pause that the receiver asked for still holds."""
    session.execute(update(Message).filter_by(kind=kind, topic=topic).values(ready_at=utc_now(), attempts=0))


def count_undelivered(session: Session) -> Sequence[tuple[str, bool, int]]:
    """For each kind, and whether they were refused, how many there are."""
    is_refused = Message.ready_at.is_(None)
    counts = select(Message.kind, is_refused, func.count()).group_by(Message.kind, is_refused)
    return [(kind, refused, number) for kind, refused, number in session.execute(counts)]
