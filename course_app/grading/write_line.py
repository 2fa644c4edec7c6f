"""SQLite has one writer, and the rest poll for their turn. A rush of requests would crowd out the workers."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.exceptions import ServiceUnavailable

from course_app.platform.storage.database import LOCK_WAIT_SECONDS, current_engine, db


class WriteLine:
    """Has a process's threads write one at a time. They wait for as long as the line keeps moving."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._moved_at = 0.0

    @contextmanager
    def turn(self) -> Iterator[None]:
        if current_engine().dialect.name != "sqlite":
            yield
            return
        if not self._lock.acquire(blocking=False):
            self._wait()
        try:
            yield
            self._moved_at = time.monotonic()
        finally:
            self._lock.release()

    def _wait(self) -> None:
        db.commit()  # No connection is held meanwhile.
        while not self._lock.acquire(timeout=LOCK_WAIT_SECONDS):
            if time.monotonic() - self._moved_at > LOCK_WAIT_SECONDS:
                raise ServiceUnavailable("The database is busy, so this was not saved. Try again.", retry_after=2)
