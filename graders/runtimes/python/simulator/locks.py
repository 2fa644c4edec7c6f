"""Locks on the scheduler. Conditions, events, queues and pools are built on them, so they follow.

No real lock may be held while a thread waits for virtual time. A second thread would block on it in the kernel, the
scheduler would not know, and nothing would ever run again.
"""

import _thread
import functools
import io
import logging
import queue
import socket
import threading
import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from graders.runtimes.python.simulator.clocks import check_duration
from graders.runtimes.python.simulator.scheduler import scheduler

LOCKING_METHODS = ("read", "read1", "readinto", "readinto1", "readline", "peek", "close")


class Lock:
    __slots__ = ("__weakref__", "_held")

    def __init__(self) -> None:
        self._held = False

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._held:
            if not blocking:
                return False
            seconds = None if timeout == -1 else check_duration(timeout, "timeout value must be positive")
            if not scheduler.wait(lambda: not self._held, seconds):
                return False
        self._held = True
        return True

    def release(self) -> None:
        if not self._held:
            raise RuntimeError("release unlocked lock")
        self._held = False

    def locked(self) -> bool:
        return self._held

    __enter__ = acquire
    _at_fork_reinit = __init__

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.release()


def _for_one_thread_at_a_time(method: Callable[..., Any]) -> Callable[..., Any]:
    def locked(file: Any, /, *arguments: Any) -> Any:
        if file.holder is scheduler.current:  # as from a signal handler, which the file itself refuses
            return method(file, *arguments)
        if file.holder:
            scheduler.wait(lambda: not file.holder)
        file.holder = scheduler.current
        try:
            return method(file, *arguments)
        finally:
            file.holder = None

    return locked


def _with_simulated_lock(buffered: type) -> type:
    """A buffered file holds a real lock while it reads. Here a second thread waits before it reaches that lock."""
    methods = {name: _for_one_thread_at_a_time(getattr(buffered, name)) for name in LOCKING_METHODS}
    return type(buffered.__name__, (buffered,), {**methods, "holder": None, "__module__": buffered.__module__})


def install() -> None:
    vars(threading).update(Lock=Lock, _allocate_lock=Lock, _CRLock=None, _time=time.monotonic)
    vars(_thread).update(allocate_lock=Lock, RLock=vars(threading)["_PyRLock"])
    vars(queue).update(time=time.monotonic, SimpleQueue=vars(queue)["_PySimpleQueue"])
    vars(functools).update(RLock=threading.RLock)
    # These two were made when `logging` was imported. It holds them while it runs the learner's __str__ and handlers.
    vars(logging).update(_lock=threading.RLock())
    vars(logging)["lastResort"].createLock()
    # socket.makefile() finds its classes through this name.
    files = {kind.__name__: _with_simulated_lock(kind) for kind in (io.BufferedReader, io.BufferedRWPair)}
    vars(socket).update(io=SimpleNamespace(**vars(io) | files))
