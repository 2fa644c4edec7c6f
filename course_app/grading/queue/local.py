"""The default dispatcher: worker processes beside the server, woken through a pipe."""

import logging
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress

import msgspec
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import sessionmaker

from course_app.grading.queue.course_code import CourseCode
from course_app.grading.queue.course_handover import CourseHandover
from course_app.grading.queue.dispatcher import Dispatcher, WorkersCannotStart
from course_app.grading.queue.local_worker import CannotStart, JobChanged, LocalWorkerOptions, Message, Ready
from course_app.grading.queue.recovery import recover_from_worker
from course_app.grading.queue.worker import worker_name
from course_app.platform.settings import Settings
from course_app.platform.storage.database import open_database
from graders.model.source import Language

log = logging.getLogger(__name__)

RESTART_PAUSE_SECONDS = 1


class LocalDispatcher(Dispatcher):
    expects_workers = True
    workers_may_join = False

    def __init__(self, settings: Settings, *, workers: int, confined: bool) -> None:
        super().__init__()
        self._confined = confined
        self._sessions = sessionmaker(open_database(settings.database_url))
        # Workers get what they need, and none of the server's other secrets.
        self._environment = {name: value for name, value in os.environ.items() if not name.startswith("RETRYLAB_")} | {
            "RETRYLAB_DATA": str(settings.data),
            "RETRYLAB_COURSE": str(settings.course),
            "RETRYLAB_DATABASE_URL": settings.database_url,
        }
        self._course = CourseHandover()
        self._wake_reader, self._wake_writer = os.pipe()
        os.set_blocking(self._wake_writer, False)
        self._stopping = threading.Event()
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._first_starts: list[Future[None]] = [Future() for _ in range(workers)]
        self._supervisors = [threading.Thread(target=self._supervise, args=[n], daemon=True) for n in range(workers)]
        for supervisor in self._supervisors:
            supervisor.start()

    def wait_until_ready(self) -> None:
        """Call it after `publish_course`, since a worker is not ready until it has the course."""
        for start in self._first_starts:
            start.result()

    def wake_worker(self, language: Language = "python") -> None:
        with suppress(OSError):  # The pipe is full, so every worker will wake anyway, or the server is stopping.
            os.write(self._wake_writer, b".")

    def wake_workers(self, due: int, language: Language = "python") -> None:
        for _ in range(min(due, len(self._supervisors))):
            self.wake_worker()

    def hand_over(self, course: CourseCode) -> None:
        self._course.write(course)

    def stop(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        self._stopping.set()
        for process in list(self._processes.values()):
            process.terminate()
        wake_writer, self._wake_writer = self._wake_writer, -1
        os.close(wake_writer)
        for supervisor in self._supervisors:
            supervisor.join(max(0, deadline - time.monotonic()))

    def _supervise(self, number: int) -> None:
        """Keep one worker running. When it dies, its job goes back into the queue at once."""
        while not self._stopping.is_set():
            process, reason = self._run_worker(number)
            if not (start := self._first_starts[number]).done():
                start.set_exception(
                    WorkersCannotStart(reason or "A grading worker ended as it started. Its error is above.")
                )
            if self._stopping.is_set():
                return
            name = worker_name(process.pid)
            log.warning("worker ended", extra={"worker": name, "exit_code": process.returncode, "cause": reason})
            with suppress(SQLAlchemyError), self._sessions.begin() as session:  # If this fails, its leases run out.
                recover_from_worker(session, name, process.returncode)
            if process.returncode >= 0:  # It ended by itself, so it may well end again.
                self._stopping.wait(RESTART_PAUSE_SECONDS)

    def _run_worker(self, number: int) -> tuple[subprocess.Popen[bytes], str | None]:
        """Returns when the worker has ended, with the reason why it could not start, if it gave one."""
        ours, theirs = os.pipe()
        options = LocalWorkerOptions(self._wake_reader, theirs, self._course.descriptor, self._confined)
        self._processes[number] = process = subprocess.Popen(
            [sys.executable, "-P", "-m", "course_app.grading.queue.local_worker", msgspec.json.encode(options)],
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,  # A check's stray print may quote a learner's code.
            pass_fds=[options.wake_pipe, options.message_pipe, options.course_file],
            process_group=0,  # Ctrl-C reaches only the server, which then lets the workers finish.
        )
        os.close(theirs)
        reason = None
        with process, os.fdopen(ours, "rb") as messages:
            for line in messages:
                match msgspec.json.decode(line, type=Message):
                    case JobChanged(job_id):
                        self.waiting_room.job_changed(job_id)
                    case CannotStart() as failure:
                        reason = failure.reason
                    case Ready() if not self._first_starts[number].done():
                        self._first_starts[number].set_result(None)
            process.wait()
        return process, reason
