"""`threading` on the scheduler. Conditions, events, queues and pools are built on these locks, so they follow."""

import _thread
import concurrent.futures
import functools
import itertools
import queue
import threading
import time
from collections.abc import Callable
from typing import Any

from graders.runtimes.python.simulator.clocks import check_duration
from graders.runtimes.python.simulator.link import current_call
from graders.runtimes.python.simulator.scheduler import Task, scheduler
from graders.wire.limits import KIB, THREADS

STACK_BYTES = 512 * KIB
_active: dict[int, threading.Thread] = vars(threading)["_active"]
_serial_numbers = itertools.count(1)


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


def _spawn(work: Callable[[], object]) -> Task:
    if len(scheduler.tasks) > THREADS:
        scheduler.link.breach("threads")
    call = current_call.get()

    def on_behalf_of_call() -> None:
        current_call.set(call)
        work()

    return scheduler.spawn(on_behalf_of_call, scheduler.current.process, STACK_BYTES)


def _start(thread: Any) -> None:
    if thread._started.is_set():
        raise RuntimeError("threads can only be started once")

    def run() -> None:
        try:
            thread.run()
        except BaseException:
            thread._invoke_excepthook(thread)
        finally:
            _active.pop(thread._ident, None)

    thread._ident = _spawn(run).number
    _active[thread._ident] = thread
    thread._started.set()


def _is_alive(thread: Any) -> bool:
    return _active.get(thread._ident) is thread


def _join(thread: Any, timeout: float | None = None) -> None:
    if not thread._started.is_set():
        raise RuntimeError("cannot join thread before it is started")
    if thread is threading.current_thread():
        raise RuntimeError("cannot join current thread")
    if _is_alive(thread):
        scheduler.wait(lambda: not _is_alive(thread), None if timeout is None else max(timeout, 0))


def _current_thread() -> threading.Thread:
    """Whichever worker makes a call, the learner's code sees the main thread."""
    return _active.get(scheduler.current.number) or threading.main_thread()


def forget_threads() -> None:
    global _serial_numbers
    _serial_numbers = itertools.count(1)
    _active.clear()
    _active[1] = threading.main_thread()


def serial_hash(item: Any) -> int:
    """Sets of threads, futures and tasks would otherwise iterate in the order of their addresses."""
    try:
        return int(item._serial_number)
    except AttributeError:
        item._serial_number = next(_serial_numbers)
        return int(item._serial_number)


def install() -> None:
    vars(threading).update(
        Lock=Lock,
        _allocate_lock=Lock,
        _CRLock=None,
        _time=time.monotonic,
        get_ident=lambda: scheduler.current.number,
        get_native_id=lambda: scheduler.current.number,
        current_thread=_current_thread,
    )
    for name, method in {"start": _start, "join": _join, "is_alive": _is_alive, "__hash__": serial_hash}.items():
        setattr(threading.Thread, name, method)
    threading.Thread._after_fork = lambda thread, new_ident=None: None  # type: ignore[attr-defined]
    concurrent.futures.Future.__hash__ = serial_hash  # type: ignore[method-assign, assignment]
    vars(queue).update(time=time.monotonic, SimpleQueue=vars(queue)["_PySimpleQueue"])
    vars(functools).update(RLock=threading.RLock)
    vars(_thread).update(start_new_thread=lambda work, args, kwargs={}: _spawn(lambda: work(*args, **kwargs)).number)
    forget_threads()
