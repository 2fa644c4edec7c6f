"""One local worker's process, which `local` starts with a `LocalWorkerOptions` in JSON as its only argument."""

import gc
import os
import signal
import sys
import threading

import msgspec
from msgspec import Struct

from course_app.grading.queue.course_handover import read_handover
from course_app.grading.queue.worker import Worker
from course_app.grading.queue.worker_course import WorkerCourse
from course_app.platform.logs import configure_logging
from course_app.platform.settings import Settings
from graders.grader import Grader
from graders.model.errors import PlatformError, SandboxUnavailable


class LocalWorkerOptions(Struct):
    wake_pipe: int  # All workers read this pipe, and each byte wakes one of them.
    message_pipe: int  # The worker writes one `Message` a line.
    course_file: int
    confined: bool


class Ready(Struct, tag=True):
    pass


class CannotStart(Struct, tag=True):
    reason: str


class JobChanged(Struct, tag=True):
    job_id: int


Message = Ready | CannotStart | JobChanged


def main(options: LocalWorkerOptions) -> None:
    def send(message: Message) -> None:
        os.write(options.message_pipe, msgspec.json.encode(message) + b"\n")

    threading.Thread(target=_exit_with_server, daemon=True).start()
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    try:
        with Grader(sandbox=options.confined) as grader:
            course = WorkerCourse(lambda: read_handover(options.course_file))
            worker = Worker(Settings.from_env(), grader, lambda job_id: send(JobChanged(job_id)), course)
            gc.freeze()  # Otherwise each full garbage collection, and the exit, would scan every library.
            with worker.keeping_leases():
                send(Ready())
                while not stopping.is_set() and os.read(options.wake_pipe, 1):
                    while not stopping.is_set() and worker.work_once():
                        pass
    except (SandboxUnavailable, PlatformError) as error:
        send(CannotStart(str(error)))


def _exit_with_server() -> None:
    """The server holds our standard input open and writes nothing, so it closes only when the server is gone."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    configure_logging()
    main(msgspec.json.decode(sys.argv[1], type=LocalWorkerOptions))
