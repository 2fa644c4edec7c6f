"""Runs an author's Python, and turns whatever goes wrong in it into an error with a file and a line."""

import signal
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from graders.authoring.messages.rewriting import compile_recording
from graders.model.defects import Crashed, Hung
from graders.model.errors import AuthorError
from graders.model.source import UnreadableSource, read_source
from graders.wire.modules import Importer, Module

HANG_SECONDS = 5
_MODULE_NAME = "authored"
_timers = threading.local()


class Overdue(BaseException):
    """Not an Exception, so that the author's own handlers let it through."""


def _interrupt(*_: object) -> None:
    raise Overdue


@contextmanager
def time_limit(*, applies: bool = True) -> Iterator[None]:
    """An outer limit waits meanwhile. Only the main thread can have an alarm, which also ends a real sleep."""
    if threading.current_thread() is not threading.main_thread():
        outer = _restart_timer(applies)
        try:
            yield
        finally:
            _restart_timer(outer)
        return
    previous = signal.signal(signal.SIGALRM, _interrupt) if applies else None
    left, _ = signal.setitimer(signal.ITIMER_REAL, HANG_SECONDS if applies else 0)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, left)
        if applies:
            signal.signal(signal.SIGALRM, previous)


def _restart_timer(applies: bool) -> bool:
    """Says whether this thread had one running."""
    import ctypes

    if running := vars(_timers).pop("running", None):
        running.cancel()
    if applies:
        target = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(Overdue)
        _timers.running = threading.Timer(HANG_SECONDS, ctypes.pythonapi.PyThreadState_SetAsyncExc, target)
        _timers.running.start()
    return running is not None


@contextmanager
def authored(path: Path, *, judging: bool = False) -> Iterator[None]:
    """While `judging`, a failed assertion is the learner's feedback and passes through."""
    try:
        with time_limit():
            yield
    except (Exception, SystemExit, Overdue) as error:
        if isinstance(error, AuthorError) or (judging and isinstance(error, AssertionError)):
            raise
        if isinstance(error, SyntaxError) and error.filename == str(path):
            raise AuthorError(Crashed("SyntaxError", error.msg, path=str(path), line=error.lineno)) from error
        place, line = _innermost_place(error, path)
        if isinstance(error, Overdue):
            raise AuthorError(Hung(HANG_SECONDS, path=place, line=line)) from error
        raise AuthorError(Crashed(type(error).__name__, str(error), path=place, line=line)) from error


def is_authored(module_name: object) -> bool:
    return str(module_name).partition(".")[0] == _MODULE_NAME


def _innermost_place(error: BaseException, path: Path) -> tuple[str, int | None]:
    """The last line that ran in this file or in one of its helpers."""
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == str(path) or is_authored(frame.f_globals.get("__name__"))
    ]
    return places[-1] if places else (str(path), None)


def read_authored(path: Path) -> str:
    try:
        return read_source(path)
    except UnreadableSource as error:
        raise AuthorError(error.defect) from None


def compile_file(path: Path, source: str) -> CodeType:
    with authored(path):
        return compile_recording(str(path), source)


def execute(path: Path, source: str, helpers: Iterable[Module] = ()) -> dict[str, Any]:
    """A fresh copy of a module and its helpers, so that state which a scenario keeps never outlives one grade."""
    module = sys.modules[_MODULE_NAME] = ModuleType(_MODULE_NAME)  # dataclasses look their module up
    vars(module).update(Importer(helpers, f"{_MODULE_NAME}.", compile_recording).globals, __file__=str(path))
    with authored(path):
        exec(compile_recording(str(path), source), vars(module))
    return vars(module)
