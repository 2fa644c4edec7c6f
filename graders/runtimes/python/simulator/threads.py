"""`threading.Thread` on the scheduler, and which thread counts as the main one."""

import _thread
import concurrent.futures
import itertools
import threading
from collections.abc import Callable
from typing import Any

from graders.runtimes.python.simulator.link import current_call
from graders.runtimes.python.simulator.process import Process
from graders.runtimes.python.simulator.scheduler import MAIN_IDENT, ScheduledThread, scheduler
from graders.wire.limits import KIB, THREADS

STACK_BYTES = 512 * KIB
_active: dict[int, threading.Thread] = vars(threading)["_active"]  # by ident
_idents = itertools.count(MAIN_IDENT + 1)
_serial_numbers = itertools.count(1)


def _spawn(work: Callable[[], object]) -> int:
    if len(scheduler.threads) > THREADS:
        scheduler.link.breach("threads")
    call = current_call.get()

    def on_behalf_of_call() -> None:
        current_call.set(call)
        work()

    thread = scheduler.spawn(on_behalf_of_call, scheduler.current.process, STACK_BYTES)
    thread.ident = next(_idents)
    return thread.ident


def _register(thread: Any, ident: int) -> None:
    thread._ident, _active[ident] = ident, thread
    thread._started.set()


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

    _register(thread, _spawn(run))


def _is_alive(thread: Any) -> bool:
    return _active.get(thread._ident) is thread


def _join(thread: Any, timeout: float | None = None) -> None:
    if not thread._started.is_set():
        raise RuntimeError("cannot join thread before it is started")
    if thread is threading.current_thread():
        raise RuntimeError("cannot join current thread")
    if _is_alive(thread):
        scheduler.wait(lambda: not _is_alive(thread), None if timeout is None else max(timeout, 0))


def _get_ident() -> int:
    return scheduler.current.ident


def _current_thread() -> threading.Thread:
    if (ident := _get_ident()) not in _active:  # It was started without a Thread object.
        _register(threading.Thread(daemon=False), ident)
    return _active[ident]


def main_thread_of(process: Process) -> ScheduledThread | None:
    return next((each for each in scheduler.threads if each.process is process and each.ident == MAIN_IDENT), None)


def begin_call(process: Process) -> None:
    """A call runs on its process's main thread, unless another call is still running there."""
    scheduler.current.ident = next(_idents) if main_thread_of(process) else MAIN_IDENT


def end_call() -> None:
    thread = scheduler.current
    if thread.ident != MAIN_IDENT:
        _active.pop(thread.ident, None)
    thread.process, thread.alarm, thread.ident, thread.priority = None, None, 0, 0


def forget_threads() -> None:
    global _idents, _serial_numbers
    _idents, _serial_numbers = itertools.count(MAIN_IDENT + 1), itertools.count(1)
    vars(threading)["_counter"] = itertools.count(1).__next__  # which numbers the names of threads
    _active.clear()
    _register(threading.main_thread(), MAIN_IDENT)


def serial_hash(item: Any) -> int:
    """Sets of threads, futures and tasks would otherwise iterate in the order of their addresses."""
    try:
        return int(item._serial_number)
    except AttributeError:
        item._serial_number = next(_serial_numbers)
        return int(item._serial_number)


def install() -> None:
    vars(threading).update(get_ident=_get_ident, get_native_id=_get_ident, current_thread=_current_thread)
    for name, method in {"start": _start, "join": _join, "is_alive": _is_alive, "__hash__": serial_hash}.items():
        setattr(threading.Thread, name, method)
    threading.Thread._after_fork = lambda thread, new_ident=None: None  # type: ignore[attr-defined]
    concurrent.futures.Future.__hash__ = serial_hash  # type: ignore[method-assign, assignment]
    vars(_thread).update(start_new_thread=lambda work, args, kwargs={}: _spawn(lambda: work(*args, **kwargs)))
    forget_threads()
