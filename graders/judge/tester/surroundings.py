"""What a test and the code under test would share in one process: the clock, chance, patches, variables and logs."""

import asyncio
import logging
import os
import random
import re
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial, wraps
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any
from unittest import mock

import pytest

from graders.protocol import BOOTED, EPOCH, SECOND
from graders.wire import dates

if TYPE_CHECKING:
    from graders.judge.tester.session import Session

# Each record costs a turn and leaves the learner's own output, so it crosses only for tests that may look at it.
_LISTENS_TO = {
    "logs": re.compile(rb"caplog|assert(No)?Logs"),
    "warnings": re.compile(rb"[wW]arns|recwarn|catch_warnings|deprecated_call"),
    "stderr": re.compile(rb"capsys|capfd|stderr"),
}
_STREAMS = {("sys", "stdout"), ("sys", "stderr")}  # What the code prints is written to the test's own.
_ABSENT = object()


def keep_files_in(folder: Path) -> None:
    """Temporary files go when the folder does."""
    (temporary := folder / ".temporary").mkdir()
    tempfile.tempdir = str(temporary)


def _variables() -> dict[bytes, bytes]:
    """Undecoded, which is ten times faster. Pytest's own variable would give away a hidden test's parameters."""
    variables: dict[bytes, bytes] = vars(os.environ)["_data"].copy()
    variables.pop(b"PYTEST_CURRENT_TEST", None)
    return variables


def _before(owner: Any, name: str, note: Callable[..., None]) -> None:
    original = getattr(owner, name)

    @wraps(original)
    def noted(*args: Any, **kwargs: Any) -> Any:
        note(*args, **kwargs)
        return original(*args, **kwargs)

    setattr(owner, name, noted)


def _replace(module: ModuleType, name: str, function: Callable[..., Any]) -> None:
    """Under the old name, which a failed assertion may show."""
    setattr(module, name, wraps(getattr(module, name))(lambda *arguments: function(*arguments)))


class Surroundings:
    def __init__(self, session: "Session") -> None:
        self.session = session
        self.patchable: dict[tuple[Any, str], list[Any]] = {}  # by owner and name: the original, and what was last sent
        self.variables = _variables()
        self.listening: set[str] = set()
        self.seed: Callable[..., None] = random.seed

    def install(self, folder: Path) -> None:
        self._share_time()
        self.seed(self.session.submission.source)
        _before(random, "seed", lambda a=None, version=2: self.session.ask("seed", a, version))
        _before(sys, "setrecursionlimit", partial(self.session.ask, "recursion_limit"))
        _before(mock._patch, "__enter__", lambda patch: self._watch(patch.getter(), patch.attribute))
        _before(pytest.MonkeyPatch, "setattr", self._watch_monkeypatch)
        code = b"".join(path.read_bytes() for path in folder.rglob("*.py"))
        listeners = {"logs": self._log, "warnings": _warn, "stderr": lambda text: sys.stderr.write(text)}
        for name, listener in listeners.items():
            if _LISTENS_TO[name].search(code):
                self.listening.add(name)
                self.session.ask("listen", name, listener)

    def begin_test(self, seed: str) -> None:
        """A test's random values follow from the learner's source, as those of `chance()` do."""
        self.seed(f"{seed} {self.session.submission.source}")

    def changes(self) -> Iterator[tuple[Any, ...]]:
        """The operations that bring the sandbox up to date."""
        for (owner, name), known in list(self.patchable.items()):
            if (now := vars(owner).get(name, _ABSENT)) is not known[1]:
                known[1] = now
                yield "patch", _address(owner), name, *(() if now is known[0] or now is _ABSENT else (now,))
        before, self.variables = self.variables, _variables()
        if before != self.variables:
            names = sorted({name for name, _ in before.items() ^ self.variables.items()})
            yield "environment", tuple((name, self.variables.get(name)) for name in names)

    def _watch(self, owner: Any, name: str) -> None:
        """A patch of the learner's own objects needs no help: setting an attribute of a stand-in sets the real one."""
        is_shared = not self.session.is_stand_in(owner) and isinstance(owner, ModuleType | type)
        if is_shared and (_address(owner), name) not in _STREAMS:
            original = vars(owner).get(name, _ABSENT)
            self.patchable.setdefault((owner, name), [original, original])

    def _watch_monkeypatch(self, _: object, target: Any, name: Any, *rest: Any, **options: Any) -> None:
        if isinstance(target, str):
            from _pytest.monkeypatch import derive_importpath

            name, target = derive_importpath(target, raising=False)
        self._watch(target, name)

    def _share_time(self) -> None:
        session = self.session
        clocks = {"time": 0, "monotonic": BOOTED - EPOCH, "perf_counter": BOOTED - EPOCH}

        def now(offset: int) -> int:
            return session.stage.clock.epoch + session.stage.clock.now + offset

        async def sleep(delay: float, result: Any = None, step: Any = asyncio.sleep) -> Any:
            session.ask("sleep", max(delay, 0))
            return await step(0, result)

        for name, offset in clocks.items():
            _replace(time, f"{name}_ns", partial(now, offset))
            _replace(time, name, partial(lambda offset: now(offset) / SECOND, offset))
        _replace(time, "sleep", partial(session.ask, "sleep"))
        vars(asyncio)["sleep"] = sleep
        dates.follow(partial(now, 0))

    def _log(self, name: str, level: int, message: str, is_enabled: bool) -> None:
        logger = logging.getLogger(self.session.job.suite.module if name == "submission" else name)
        if is_enabled or logger.isEnabledFor(level):
            logger.handle(logger.makeRecord(logger.name, level, "", 0, message, (), None))


def _warn(warning: Warning) -> None:
    warnings.warn(warning, stacklevel=1)


def _address(owner: Any) -> str:
    name: str = owner.__name__ if isinstance(owner, ModuleType) else f"{owner.__module__}:{owner.__qualname__}"
    return name
