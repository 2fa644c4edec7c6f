"""The web process's side of the queue: waking workers, and waiting for their messages about jobs."""

import threading
from collections.abc import Callable
from typing import TypeVar

from flask import current_app

from course_app.course.current import whole_course
from course_app.course.model import Course
from course_app.grading.queue.course_code import CourseCode, publish_version
from course_app.grading.queue.presence import any_worker_has_served_course
from course_app.grading.queue.waiting_room import WaitingRoom
from course_app.platform.storage.database import db
from graders.model.source import Language

T = TypeVar("T")

ALL_WORKERS = 256  # The most that `wake_workers` wakes in one call.


class WorkersCannotStart(Exception):
    pass


class Dispatcher:
    """Carries only messages and never the jobs themselves, so a lost message can delay a job but cannot lose it.

    This base class expects no workers: jobs stay stored until some appear. `local` and `cluster` extend it.
    """

    expects_workers = False
    workers_may_join = True  # So a submission in a language that no worker has may yet be graded.

    def __init__(self) -> None:
        self.waiting_room = WaitingRoom()
        self._publishing = threading.Lock()
        self._published: Course | None = None

    def wait_until_ready(self) -> None:
        """Raises WorkersCannotStart."""

    def wake_worker(self, language: Language = "python") -> None:
        """For a job that has just been stored. Never raises."""

    def wake_workers(self, due: int, language: Language = "python") -> None:
        """For this many jobs that are due, and for which no worker may have been woken. Never raises."""

    def can_wake_workers(self) -> bool:
        return True

    def hand_over(self, course: CourseCode) -> None:
        """Give the course to workers that do not read it from files of their own."""

    def stop(self, seconds: float) -> None:
        """Give the jobs under way this long to finish."""

    def publish_course(self) -> None:
        """If the served course has changed, tell the workers to grade by the new one."""
        course = whole_course()
        with self._publishing:
            if course is not self._published:
                code = CourseCode.of(course)
                self.hand_over(code)
                publish_version(db, code.version)
                self._published = course
                self.wake_workers(ALL_WORKERS)  # Each reads the course now, while its files match what is served.

    def wait(self, job_id: int, seconds: float, outcome: Callable[[], T | None]) -> T | None:
        """See WaitingRoom.wait."""
        return self.waiting_room.wait(job_id, seconds if self.expects_workers else 0, outcome)


def current_dispatcher() -> Dispatcher:
    dispatcher: Dispatcher = current_app.extensions["dispatcher"]
    return dispatcher


def grading_is_down() -> bool:
    """Whether this process expects workers, and none is alive, within reach and on the course that it serves."""
    dispatcher = current_dispatcher()
    return dispatcher.expects_workers and not (any_worker_has_served_course(db) and dispatcher.can_wake_workers())
