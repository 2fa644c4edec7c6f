"""What a feature tells the outbox: how to deliver its messages, and why a delivery failed."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from flask import Flask
from werkzeug.http import parse_date

from course_app.platform.outbox.models import Message
from course_app.platform.storage.database import utc_now


@dataclass(frozen=True)
class Kind:
    """`deliver` returns once the receiver has the message, or raises `TryLater` or `Undeliverable`.

    It runs in a thread with an app context. It needs timeouts, and must commit before it waits on the network, so that
    it holds no connection to the database meanwhile. After a crash it may get the same message again.
    """

    name: str
    deliver: Callable[[Message], None]
    give_up_after: timedelta = timedelta(days=30)


class OwnReason(StrEnum):
    """The one reason that any kind can have."""

    DEFECT = "defect"  # `deliver` raised something unforeseen, which the log shows.


class NotDelivered(Exception):
    def __init__(self, reason: StrEnum, detail: str = "") -> None:
        super().__init__(reason)
        self.reason, self.detail = reason, detail


class Undeliverable(NotDelivered):
    """Trying again would not help. The message stays, as refused, until it is replaced or someone retries it."""


class TryLater(NotDelivered):
    """The message is tried again with backoff. For `pause` seconds, its receiver gets no other message either."""

    def __init__(self, reason: StrEnum, detail: str = "", *, pause: float = 0) -> None:
        super().__init__(reason, detail)
        self.pause = pause


def retry_after_seconds(header: str | None) -> float:
    """The wait that a `Retry-After` header asks for, as seconds or as a date. 0 if it is absent or unreadable."""
    if header and header.strip().isdecimal():
        return float(header)
    date = parse_date(header)
    return max(0, (date - utc_now()).total_seconds()) if date else 0


def register_kind(app: Flask, kind: Kind) -> None:
    kinds_of(app)[kind.name] = kind


def kinds_of(app: Flask) -> dict[str, Kind]:
    kinds: dict[str, Kind] = app.extensions.setdefault("outbox_kinds", {})
    return kinds
