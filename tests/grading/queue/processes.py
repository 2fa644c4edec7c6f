"""A real `retrylab worker`, and the processes that a server or a worker has started."""

import time
from contextlib import suppress
from pathlib import Path

from tests.fixtures.processes import PATIENCE_SECONDS, Service
from tests.fixtures.site import RETRYLAB, environment_for


class LiveWorker(Service):
    def __init__(self, settings, *options):
        settings.data.mkdir(parents=True, exist_ok=True)
        super().__init__(settings.data, env=environment_for(settings))
        self.options, self.starts = options, 0

    def command(self):
        self.starts = self.log.count("worker ready")
        return [*RETRYLAB, "worker", *self.options]

    def is_ready(self):
        return self.log.count("worker ready") > self.starts


def parents():
    """The parent of every living process."""
    found = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, parent, *_ = stat.read_text().rpartition(")")[2].split()
            if state != "Z":
                found[int(stat.parent.name)] = int(parent)
    return found


def children(pid):
    return sorted(child for child, parent in parents().items() if parent == pid)


def descendants(pid):
    family, tree = {pid}, parents()
    while born := {child for child, parent in tree.items() if parent in family} - family:
        family |= born
    return family - {pid}


def wait_for(condition, seconds=PATIENCE_SECONDS):
    """The condition's value once it is true, or its last value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return value


def survivors(pids):
    wait_for(lambda: not pids & parents().keys(), seconds=20)
    return pids & parents().keys()
