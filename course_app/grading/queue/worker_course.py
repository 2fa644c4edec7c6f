"""A worker's copy of the course, which it keeps at the version that the site serves."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

from sqlalchemy.orm import Session

from course_app.grading.queue.course_code import SERVED_VERSION, CourseCode
from course_app.grading.queue.recovery import ErrorCause, log_error


class WorkerCourse:
    def __init__(self, read: Callable[[], CourseCode]) -> None:
        self._read = read
        self.code = read()
        self.missing_version: str | None = None  # the served version, while this worker cannot get it

    @classmethod
    def from_folder(cls, folder: Path) -> Self:
        from course_app.course.loading import CourseReader  # A local worker is handed its course, and starts sooner.

        reader = CourseReader(folder)
        return cls(lambda: CourseCode.of(reader.read()))

    def follow_served(self, session: Session, worker: str) -> bool:
        """If the site serves another version, read the course again. True if that has given us the served version."""
        served = session.scalar(SERVED_VERSION)
        if served in (None, self.code.version):
            self.missing_version = None
            return False
        if (fresh := self._read()).version == served:
            self.code, self.missing_version = fresh, None
            return True
        if served != self.missing_version:
            message = (
                f"This worker has version {fresh.version} of the course and the server has {served}, so it grades "
                "nothing. Give both the same files, and restart the server if its files have changed."
            )
            log_error(session, ErrorCause.OTHER_COURSE, message, worker)
        self.missing_version = served
        return False
