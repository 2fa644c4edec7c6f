"""A course that follows its files, for `serve --reload`.

It looks at the files when it is asked for the course, so it needs no thread, survives a fork, and works on
file systems that send no change events.
"""

import logging
import threading
import time
from dataclasses import replace
from itertools import chain
from pathlib import Path

from course_app.course.layout import helper_paths
from course_app.course.loading import CourseReader
from course_app.course.model import Course
from course_app.course.stamps import fingerprint, stamps

log = logging.getLogger(__name__)

POLL_SECONDS = 0.1
LOCK_WAIT_SECONDS = 0.5


class LiveCourse:
    def __init__(self, folder: Path, *, reload: bool = False) -> None:
        self.reload = reload
        self._reader = CourseReader(folder)
        self._lock = threading.Lock()
        self._polled_at = 0.0
        self._course = self._read(self._revision())

    def current(self) -> Course:
        # Reading runs the author's Python, which may hang for some seconds. Other threads serve the old course.
        if self.reload and self._lock.acquire(timeout=LOCK_WAIT_SECONDS):
            try:
                self._follow_files()
            finally:
                self._lock.release()
        return self._course

    def _follow_files(self) -> None:
        if time.monotonic() - self._polled_at < POLL_SECONDS:
            return
        if (revision := self._revision()) != self._course.revision:
            self._course = self._read(revision)
        self._polled_at = time.monotonic()

    def _revision(self) -> str:
        paths = ([each / "lessons", each / "exercises", *helper_paths(each)] for each in self._reader.folders())
        return fingerprint(stamps(*chain.from_iterable(paths)))

    def _read(self, revision: str) -> Course:
        course = self._reader.read()
        for problem in course.problems:
            log.warning("%s", problem)
        return replace(course, revision=revision)
