"""Signal handlers, and the one signal that can arrive: the alarm, on virtual time.

As in Python, only the main thread may install a handler. Any thread may set the alarm, and the main thread gets it.
"""

import errno
import math
import operator
import os
import signal
import sys
import threading
from typing import Any

from graders.protocol import SECOND
from graders.runtimes.python.simulator.process import Process
from graders.runtimes.python.simulator.scheduler import MAIN_IDENT, Alarm, scheduler
from graders.runtimes.python.simulator.threads import main_thread_of


def _get_handler(number: int) -> Any:
    if not 0 < operator.index(number) < signal.NSIG:
        raise ValueError("signal number out of range")
    return Process.running.signal_handlers.get(number, signal.SIG_DFL)


def _set_handler(number: int, handler: Any) -> Any:
    if threading.get_ident() != MAIN_IDENT:
        raise ValueError("signal only works in main thread of the main interpreter")
    previous = _get_handler(number)
    if not callable(handler) and handler not in (signal.SIG_DFL, signal.SIG_IGN):
        raise TypeError("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object")
    if number in (signal.SIGKILL, signal.SIGSTOP):
        raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
    Process.running.signal_handlers[number] = handler
    return previous


def _get_timer(which: int) -> tuple[float, float]:
    if which != signal.ITIMER_REAL:
        raise NotImplementedError("Only ITIMER_REAL is available here.")
    main = main_thread_of(Process.running)
    return ((main.alarm.at - scheduler.now) / SECOND, main.alarm.interval) if main and main.alarm else (0.0, 0.0)


def _set_timer(which: int, seconds: float, interval: float = 0) -> tuple[float, float]:
    previous = _get_timer(which)
    if seconds < 0 or interval < 0:
        raise signal.ItimerError(errno.EINVAL, os.strerror(errno.EINVAL))

    def deliver() -> None:
        _set_timer(which, interval, interval)
        if callable(handler := _get_handler(signal.SIGALRM)):
            handler(signal.SIGALRM, sys._getframe())
        elif handler == signal.SIG_DFL:
            scheduler.link.breach("exit")

    if main := main_thread_of(Process.running):
        main.alarm = Alarm(scheduler.now + math.ceil(seconds * SECOND), float(interval), deliver) if seconds else None
    return previous


def install() -> None:
    vars(signal).update(
        signal=_set_handler,
        getsignal=_get_handler,
        setitimer=_set_timer,
        getitimer=_get_timer,
        alarm=lambda seconds: math.ceil(_set_timer(signal.ITIMER_REAL, operator.index(seconds))[0]),
    )
