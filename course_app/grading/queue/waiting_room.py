"""Where requests wait for their jobs. Each holds one of the web server's threads, so the seats are limited."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from sqlalchemy import select

from course_app.grading.queue.models import Job, Kind
from course_app.platform.storage.database import db

T = TypeVar("T")

SEATS = 40
POLL_SECONDS = 1  # A worker's message may be lost, so a request also asks the database this often.


@dataclass(eq=False)
class _Seat:
    job_id: int
    woken: threading.Event = field(default_factory=threading.Event)
    is_dismissed: bool = False


class WaitingRoom:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._seats: list[_Seat] = []

    def job_changed(self, job_id: int) -> None:
        with self._lock:
            for seat in self._seats:
                if seat.job_id == job_id:
                    seat.woken.set()

    def wait(self, job_id: int, seconds: float, outcome: Callable[[], T | None]) -> T | None:
        """The first value of `outcome` that is not None. None if time runs out, or another request needs the seat."""
        deadline = time.monotonic() + seconds
        with self._take_seat(job_id) as seat:
            while (found := outcome()) is None and not seat.is_dismissed and (left := deadline - time.monotonic()) > 0:
                db.commit()  # This returns the connection to the pool while we wait.
                seat.woken.wait(min(left, POLL_SECONDS))
                seat.woken.clear()
        return found

    @contextmanager
    def _take_seat(self, job_id: int) -> Iterator[_Seat]:
        seat = _Seat(job_id)
        with self._lock:
            self._seats.append(seat)
            overfull = self._seats[:] if len(self._seats) > SEATS else None
        try:
            if overfull:
                self._dismiss_one(overfull)
            yield seat
        finally:
            with self._lock:
                if not seat.is_dismissed:
                    self._seats.remove(seat)

    def _dismiss_one(self, seats: list[_Seat]) -> None:
        """Slow work goes first. Then a submission, which is stored and can be asked for later, goes before a run."""
        jobs = select(Job.id).where(Job.id.in_([seat.job_id for seat in seats]))
        order = Job.is_slow.desc(), Job.kind == Kind.RUN, Job.turn_at.desc(), Job.id.desc()
        rank = {job_id: place for place, job_id in enumerate(db.scalars(jobs.order_by(*order)))}
        with self._lock:
            if len(self._seats) > SEATS:
                seat = min(reversed(self._seats), key=lambda seat: rank.get(seat.job_id, len(rank)))
                self._seats.remove(seat)
                seat.is_dismissed = True
                seat.woken.set()
