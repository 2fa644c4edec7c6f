"""SQLite allows one writer, and the others poll. If many request threads polled, the workers would seldom win."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.exceptions import ServiceUnavailable

from course_app.platform.storage.database import LOCK_WAIT_SECONDS, current_engine, db
from course_app.platform.words import say


class WriteLock:
    """Makes a process's threads write one at a time. A thread waits for as long as others keep finishing writes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last_write_at = 0.0

    @contextmanager
    def held(self) -> Iterator[None]:
        if current_engine().dialect.name != "sqlite":
            yield
            return
        if not self._lock.acquire(blocking=False):
            self._wait()
        try:
            yield
            self._last_write_at = time.monotonic()
        finally:
            self._lock.release()

    def _wait(self) -> None:
        db.commit()  # This returns the connection to the pool while we wait.
        while not self._lock.acquire(timeout=LOCK_WAIT_SECONDS):
            if time.monotonic() - self._last_write_at > LOCK_WAIT_SECONDS:
                raise ServiceUnavailable(say("The database is busy, so this was not saved. Try again."), retry_after=2)


write_lock = WriteLock()
