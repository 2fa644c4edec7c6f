"""Signal handlers, which any call may install, and the one signal that can arrive: the alarm, on virtual time."""

import math
import signal
import sys
from typing import Any

from graders.protocol import SECOND
from graders.runtimes.python.simulator.scheduler import scheduler

_handlers: dict[int, Any] = {}


def _get_handler(number: int) -> Any:
    return _handlers.get(number, signal.SIG_DFL)


def _set_handler(number: int, handler: Any) -> Any:
    previous, _handlers[number] = _get_handler(number), handler
    return previous


def _set_timer(which: int, seconds: float, interval: float = 0) -> tuple[float, float]:
    if which != signal.ITIMER_REAL:
        raise NotImplementedError("Only ITIMER_REAL is available here.")
    task = scheduler.current
    left = (task.alarm[0] - scheduler.now) / SECOND if task.alarm else 0.0

    def ring() -> None:
        _set_timer(which, interval, interval)
        if callable(handler := _get_handler(signal.SIGALRM)):
            handler(signal.SIGALRM, sys._getframe())
        elif handler == signal.SIG_DFL:
            scheduler.link.breach("exit")

    task.alarm = (scheduler.now + math.ceil(seconds * SECOND), ring) if seconds else None
    return left, 0.0


def forget_handlers() -> None:
    _handlers.clear()


def install() -> None:
    vars(signal).update(
        signal=_set_handler,
        getsignal=_get_handler,
        setitimer=_set_timer,
        alarm=lambda seconds: math.ceil(_set_timer(signal.ITIMER_REAL, seconds)[0]),
    )
