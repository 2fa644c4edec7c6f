"""The web process's side of the queue: waking workers, hearing that a job is done, and waiting for it."""

from collections import deque
from threading import Condition

from flask import current_app

from course_app.course.current import current_course
from course_app.course.model import Course
from course_app.grading.queue.versions import publish_version
from course_app.platform.storage.database import db

REMEMBERED_JOBS = 256
EVERY_WORKER = 256  # The most that one reminder wakes.


class WorkersCannotStart(Exception):
    pass


class Dispatcher:
    """Carries no work, only news, so losing a message delays a job and never loses it.

    This base has no workers: jobs stay stored until some appear. `local` and `cluster` extend it.
    """

    has_workers = False

    def __init__(self) -> None:
        self._news = Condition()
        # A quick job may be done before its request begins to wait.
        self._finished: deque[int] = deque(maxlen=REMEMBERED_JOBS)
        self._published: Course | None = None

    def wait_until_ready(self) -> None:
        """Raises WorkersCannotStart."""

    def ring(self) -> None:
        """A job has been stored: wake a worker. Never raises."""

    def remind(self, due: int) -> None:
        """This many jobs are due. Make up for any ring that was lost, or that was never sent."""

    def stop(self, seconds: float) -> None:
        """Give the jobs under way this long to finish."""

    def publish_course(self) -> None:
        """Tell the workers which course to grade by, if that is news."""
        if (course := current_course()) is not self._published:
            publish_version(db, course)
            self._published = course
            self.remind(EVERY_WORKER)  # Each reads the files now, while they match what is served.

    def announce(self, job_id: int) -> None:
        with self._news:
            self._finished.append(job_id)
            self._news.notify_all()

    def wait(self, job_id: int, seconds: float) -> None:
        """Returns when the job is done or the time is up. Only the database can say which."""
        db.commit()  # No connection is held meanwhile.
        with self._news:
            self._news.wait_for(lambda: job_id in self._finished, seconds if self.has_workers else 0)


def current_dispatcher() -> Dispatcher:
    dispatcher: Dispatcher = current_app.extensions["dispatcher"]
    return dispatcher
