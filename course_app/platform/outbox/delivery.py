"""Each web process delivers messages. Every receiver gets threads of its own, so a slow one holds up no other."""

import itertools
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask

from course_app.platform.outbox import leases
from course_app.platform.outbox.kinds import Kind, NotDelivered, OwnReason, TryLater, kinds_of
from course_app.platform.outbox.models import Message
from course_app.platform.storage.database import db

log = logging.getLogger(__name__)

INTERVAL_SECONDS = 0.5
INTERVALS_BETWEEN_RENEWALS = 8
INTERVALS_BETWEEN_TIDYING = 7200
THREADS_PER_RECEIVER = 4


class Sender:
    def __init__(self, app: Flask, stopping: threading.Event | None = None) -> None:
        self._app, self._kinds, self._stopping = app, kinds_of(app), stopping or threading.Event()
        self._threads: dict[threading.Thread, str] = {}  # with the receiver of each
        self._under_way: set[Message] = set()

    def run(self) -> None:
        """Returns once `stopping` is set and the deliveries under way have ended."""
        for number in itertools.count(1):
            with self._surviving_outages():
                if number % INTERVALS_BETWEEN_RENEWALS == 0:
                    for message in self._under_way.copy():
                        leases.renew(message)
                if number % INTERVALS_BETWEEN_TIDYING == 0:
                    leases.forget_old_refusals()
                self._start_threads()
            if self._stopping.wait(INTERVAL_SECONDS):
                if not self._threads:
                    return
                next(iter(self._threads)).join(INTERVAL_SECONDS)

    def deliver_due(self) -> None:
        """Deliver what is due now, and wait for the outcomes."""
        with self._app.app_context():
            self._start_threads()
        for thread in self._threads:
            thread.join()

    def _start_threads(self) -> None:
        self._threads = {thread: receiver for thread, receiver in self._threads.items() if thread.is_alive()}
        if self._stopping.is_set() or not self._kinds:
            return
        for receiver, due in leases.count_due(list(self._kinds)).items():
            for _ in range(min(due, THREADS_PER_RECEIVER - list(self._threads.values()).count(receiver))):
                thread = threading.Thread(target=self._send_to, args=[receiver], name="outbox", daemon=True)
                thread.start()
                self._threads[thread] = receiver

    def _send_to(self, receiver: str) -> None:
        with self._surviving_outages():
            while not self._stopping.is_set() and (message := leases.take_next(list(self._kinds), receiver)):
                self._under_way.add(message)
                try:
                    kind = self._kinds[message.kind]
                    leases.settle(message, kind, self._attempt(kind, message))
                finally:
                    self._under_way.remove(message)

    def _attempt(self, kind: Kind, message: Message) -> NotDelivered | None:
        try:
            with self._app.app_context():
                kind.deliver(message)
                db.commit()
        except NotDelivered as failure:
            log.warning("message not delivered", extra={"kind": kind.name, "reason": failure.reason})
            return failure
        except Exception:
            log.exception("delivery failed", extra={"kind": kind.name})
            return TryLater(OwnReason.DEFECT)
        return None

    @contextmanager
    def _surviving_outages(self) -> Iterator[None]:
        """A message whose outcome could not be recorded is due again when its lease ends."""
        try:
            with self._app.app_context():
                yield
        except Exception as error:
            log.error("the outbox failed", extra={"cause": str(getattr(error, "orig", error))})
