"""The default dispatcher: worker processes beside the server, woken through a pipe."""

import logging
import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress

from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import sessionmaker

from course_app.grading.queue.dispatcher import Dispatcher, WorkersCannotStart
from course_app.grading.queue.local_worker import READY
from course_app.grading.queue.recovery import recover_from_worker
from course_app.grading.queue.worker import worker_name
from course_app.platform.settings import Settings
from course_app.platform.storage.database import open_database

log = logging.getLogger(__name__)

RESTART_PAUSE_SECONDS = 1


class LocalDispatcher(Dispatcher):
    has_workers = True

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
        self._chime, self._doorbell = os.pipe()
        os.set_blocking(self._doorbell, False)
        self._stopping = threading.Event()
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._greetings: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._minders = [threading.Thread(target=self._mind, args=[seat], daemon=True) for seat in range(workers)]
        for minder in self._minders:
            minder.start()

    def wait_until_ready(self) -> None:
        for _ in self._minders:
            if (greeting := self._greetings.get()) != READY:
                raise WorkersCannotStart(greeting or "A grading worker ended as it started. Its error is above.")

    def ring(self) -> None:
        with suppress(OSError):  # The pipe is full of rings already, or we are stopping.
            os.write(self._doorbell, b".")

    def remind(self, due: int) -> None:
        for _ in range(min(due, len(self._minders))):
            self.ring()

    def stop(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        self._stopping.set()
        for process in list(self._processes.values()):
            process.terminate()
        doorbell, self._doorbell = self._doorbell, -1
        os.close(doorbell)
        for minder in self._minders:
            minder.join(max(0, deadline - time.monotonic()))

    def _mind(self, seat: int) -> None:
        """Keep one worker running, and at once hand back the job of one that dies."""
        while not self._stopping.is_set():
            process, greeting = self._run_worker(seat)
            if self._stopping.is_set():
                return
            name = worker_name(process.pid)
            log.warning("worker ended", extra={"worker": name, "exit_code": process.returncode, "said": greeting})
            with suppress(SQLAlchemyError), self._sessions.begin() as session:  # Failing that, its lease runs out.
                recover_from_worker(session, name, process.returncode)
            if process.returncode >= 0:  # It was not killed, so it may well end again.
                self._stopping.wait(RESTART_PAUSE_SECONDS)

    def _run_worker(self, seat: int) -> tuple[subprocess.Popen[bytes], str]:
        """Returns when the worker has ended, with the first thing that it said."""
        ours, theirs = os.pipe()
        arguments = [str(self._chime), str(theirs), "confined" if self._confined else "open"]
        self._processes[seat] = process = subprocess.Popen(
            [sys.executable, "-P", "-m", "course_app.grading.queue.local_worker", *arguments],
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,  # A check's stray print may quote a learner's code.
            pass_fds=[self._chime, theirs],
            process_group=0,  # Ctrl-C reaches only the server, which then lets the workers finish.
        )
        os.close(theirs)
        with process, os.fdopen(ours) as news:
            self._greetings.put(greeting := news.readline().strip())
            for line in news:
                self.announce(int(line))
            process.wait()
        return process, greeting
