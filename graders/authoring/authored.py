"""Runs an author's Python, and turns whatever goes wrong in it into an error with a file and a line."""

import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from graders.model.defects import Crashed, Hung
from graders.model.errors import AuthorError

HANG_SECONDS = 5


class Overdue(BaseException):
    """Not an Exception, so that the author's own handlers let it through."""


def _interrupt(*_: object) -> None:
    raise Overdue


@contextmanager
def _time_limit() -> Iterator[None]:
    """Only the main thread can have an alarm, which is cheaper than a timer and also ends a real sleep."""
    if threading.current_thread() is not threading.main_thread():
        import ctypes

        target = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(Overdue)
        timer = threading.Timer(HANG_SECONDS, ctypes.pythonapi.PyThreadState_SetAsyncExc, target)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
        return
    previous = signal.signal(signal.SIGALRM, _interrupt)
    signal.setitimer(signal.ITIMER_REAL, HANG_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


@contextmanager
def authored(path: Path, *, judging: bool = False) -> Iterator[None]:
    """While `judging`, a failed assertion is the learner's feedback and passes through."""
    try:
        with _time_limit():
            yield
    except (Exception, SystemExit, Overdue) as error:
        if isinstance(error, AuthorError) or (judging and isinstance(error, AssertionError)):
            raise
        if isinstance(error, SyntaxError) and error.filename == str(path):
            raise AuthorError(Crashed("SyntaxError", error.msg, path=str(path), line=error.lineno)) from error
        lines = [
            line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == str(path)
        ]
        line = lines[-1] if lines else None
        if isinstance(error, Overdue):
            raise AuthorError(Hung(HANG_SECONDS, path=str(path), line=line)) from error
        raise AuthorError(Crashed(type(error).__name__, str(error), path=str(path), line=line)) from error


def compile_file(path: Path, source: str) -> CodeType:
    with authored(path):
        # Assertions are the feedback, so they stay under `python -O` too.
        return compile(source, str(path), "exec", dont_inherit=True, optimize=0)


def execute(code: CodeType) -> dict[str, Any]:
    """A fresh copy of a module, so that state which a scenario keeps never outlives one grade."""
    module = sys.modules["authored"] = ModuleType("authored")  # dataclasses look their module up
    module.__file__ = code.co_filename
    with authored(Path(code.co_filename)):
        exec(code, vars(module))
    return vars(module)
