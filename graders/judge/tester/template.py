"""The testers' template: imports and rehearses pytest once, then forks a tester for each job. It never sees a job."""

import asyncio  # noqa: F401 - unittest.mock and many tests import it
import gc
import importlib
import os
import resource
import signal
import socket
import sys
import traceback
from functools import partial
from pathlib import Path
from typing import NoReturn

from msgspec import msgpack

from graders.authoring.suites.messages import Fork, Job, Reap, receive
from graders.authoring.suites.suite import Suite
from graders.judge.tester import failures, grading, kinds, listing, running, surroundings
from graders.wire import limits
from graders.wire.messages import HEADER, frame

_orders = msgpack.Decoder(Fork | Reap)
_jobs = msgpack.Decoder(Job)
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000  # Nearly all that a tester allocates lives as long as it does.
_REHEARSAL = b"""
import unittest, pytest
class Rehearsal(unittest.TestCase):
    def test_passes(self): self.assertEqual(1, 1)
@pytest.mark.parametrize("n", [1])
def test_fails(n, monkeypatch): assert [n] == [2]
"""


def _rehearse(run: running.Pytest) -> None:
    """So that no tester pays for pytest's lazy imports and cold caches."""
    suite = Suite("solution", ("test_rehearsal.py",), (("test_rehearsal.py", _REHEARSAL),))
    with suite.written() as folder:
        for item in run.collect(folder, suite).values():
            run.play(item, None)
    sys.path.remove(str(folder))
    del sys.modules["test_rehearsal"]


def _be_tester(run: running.Pytest, channel: socket.socket, descriptors: list[int]) -> None:
    channel.sendall(frame(os.getpid()))
    job = receive(channel, _jobs)
    os.dup2(1, 2)
    os.chdir(job.folder)
    # These hold even if the judge is no longer there to watch.
    resource.setrlimit(resource.RLIMIT_CPU, (limits.WALL_SECONDS, limits.WALL_SECONDS))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (limits.TESTER_MEMORY_BYTES, limits.TESTER_MEMORY_BYTES))
    surroundings.keep_files_in(Path(job.folder))
    if descriptors:
        grading.grade(run, job, channel, socket.socket(fileno=descriptors[0]))
    else:
        channel.sendall(frame(listing.list_tests(run, job)))


def _serve(control: socket.socket, run: running.Pytest) -> NoReturn:
    _rehearse(run)
    while True:
        header, descriptors, _, _ = socket.recv_fds(control, HEADER.size, 2)
        order = receive(control, _orders, header)
        if isinstance(order, Reap):
            os.waitpid(order.pid, 0)
            continue
        for name in order.libraries:
            importlib.import_module(name)
        gc.freeze()
        if os.fork() == 0:
            try:
                control.close()
                _be_tester(run, socket.socket(fileno=descriptors[0]), descriptors[1:])
            finally:
                os._exit(1)
        for descriptor in descriptors:
            os.close(descriptor)


def main(control: int) -> NoReturn:
    try:
        failures.adjust_unittest()
        kinds.adjust_enums()
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        sys.dont_write_bytecode = True
        running.with_pytest(partial(_serve, socket.socket(fileno=control)))
    except (EOFError, ConnectionError):
        os.killpg(0, signal.SIGKILL)  # The judge has gone, and the testers go with their template.
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)
