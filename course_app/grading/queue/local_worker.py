"""One local worker's process: `python -m course_app.grading.queue.local_worker DOORBELL_FD NEWS_FD confined|open`.

It sleeps on the doorbell, a pipe shared by all workers, and takes one byte for each waking. On the news pipe it writes
"ready" or why it cannot start, and then the id of each job that it finishes.
"""

import os
import signal
import sys
import threading
from typing import TextIO

from course_app.grading.queue.worker import Worker
from course_app.platform.logs import configure_logging
from course_app.platform.settings import Settings
from graders.grader import Grader
from graders.model.errors import PlatformFault, SandboxUnavailable

READY = "ready"


def main(doorbell: int, news: TextIO, confined: bool) -> None:
    threading.Thread(target=_die_with_server, daemon=True).start()
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    try:
        with Grader(sandbox=confined) as grader:
            worker = Worker(Settings.from_env(), grader, lambda job_id: print(job_id, file=news))
            print(READY, file=news)
            with worker.keeping_leases():
                while not stopping.is_set() and os.read(doorbell, 1):
                    while not stopping.is_set() and worker.work_once():
                        pass
    except (SandboxUnavailable, PlatformFault) as error:
        print(*str(error).splitlines(), file=news)


def _die_with_server() -> None:
    """The server holds our standard input open and writes nothing, so it closes only when the server is gone."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    configure_logging()
    main(int(sys.argv[1]), os.fdopen(int(sys.argv[2]), "w", buffering=1), sys.argv[3] == "confined")
