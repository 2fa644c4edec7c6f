"""Hands a server's course code to its own workers, so that they never depend on files that may have been edited.

The code goes through a file that has no name and that only the server's workers inherit, so it is safe to unpickle.
"""

import fcntl
import os
import pickle
import tempfile

from course_app.grading.queue.course_code import CourseCode


class CourseHandover:
    """The server's side. The file stays locked until the first write, so a worker that starts sooner waits."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the server)
        self.descriptor = self._file.fileno()
        fcntl.lockf(self._file, fcntl.LOCK_EX)

    def write(self, course: CourseCode) -> None:
        fcntl.lockf(self._file, fcntl.LOCK_EX)
        self._file.seek(0)
        pickle.dump(course, self._file)
        self._file.truncate()
        fcntl.lockf(self._file, fcntl.LOCK_UN)


def read_handover(descriptor: int) -> CourseCode:
    """The worker's side."""
    fcntl.lockf(descriptor, fcntl.LOCK_SH)
    try:
        course: CourseCode = pickle.loads(os.pread(descriptor, os.fstat(descriptor).st_size, 0))
    finally:
        fcntl.lockf(descriptor, fcntl.LOCK_UN)
    return course
