"""Turns what a call returned or raised into a message for the judge."""

import traceback
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from graders.runtimes.python.simulator.objects import Objects
from graders.runtimes.python.simulator.process import Process
from graders.runtimes.python.simulator.scheduler import scheduler
from graders.wire.limits import LimitReached
from graders.wire.messages import Packed, Raised, Returned
from graders.wire.objects.packing import LONGEST_TEXT, MOST_CAUSES, learners_frames
from graders.wire.values import Instance, Live, pack

EXCEPTION_FIELDS = ("msg", "lineno", "offset", "name")  # of SyntaxError and ImportError


def _pack(value: object, lent: list[object] | None = None) -> Packed:
    """Iterators and functions are also added to `lent`, so that a check can use them."""
    seen: set[int] = set()

    def snapshot(item: Any) -> Instance | Live:
        kind = type(item)
        names: Any = EXCEPTION_FIELDS if isinstance(item, SyntaxError | ImportError) else ()
        # Only the learner's own classes and the provided ones are opened up, and each object once.
        if (
            kind.__module__ in (Process.running.module.__name__, *Process.running.importer.loaded)
            and id(item) not in seen
        ):
            names = [name for name in dir(item) if not name.startswith("_")]
        seen.add(id(item))
        text, fields = f"<{kind.__name__}>", {}
        with suppress(Exception):
            text = (str(item) if isinstance(item, BaseException) else repr(item))[:LONGEST_TEXT]
        for name in names:
            with suppress(Exception):
                if not callable(field := getattr(item, name)):
                    fields[name] = field
        instance = Instance(tuple(base.__name__ for base in kind.__mro__[:-1] or (kind,)), text, fields)
        is_own_iterable = kind.__module__ == Process.running.module.__name__ and isinstance(item, Iterable)
        if lent is None or not (callable(item) or is_own_iterable or isinstance(item, Iterator | AsyncIterator)):
            return instance
        lent.append(item)
        return Live(len(lent) - 1, instance)

    try:
        return pack(value, snapshot)
    except (LimitReached, RecursionError):
        scheduler.link.breach("result")


def _raised(call: int, error: BaseException) -> Raised:
    frames = learners_frames(error)
    causes: list[BaseException] = []
    link = error.__cause__
    while link is not None and len(causes) < MOST_CAUSES:
        causes.append(link)
        link = link.__cause__
    if isinstance(error, MemoryError | SystemExit):
        traceback.clear_frames(error.__traceback__)
        is_exit = isinstance(error, SystemExit)
        at_import = is_exit and not Process.running.loaded and Process.running.module.__name__ != "__main__"
        scheduler.link.breach("exit" if is_exit else "memory", frames[0 if at_import else -1][0] if frames else None)
    return Raised(call, _pack(error), [_pack(cause) for cause in causes], frames)


def report(objects: Objects, call: int, finish: Callable[[], object]) -> None:
    lent: list[object] = []
    try:
        outcome: Returned | Raised = Returned(call, _pack(finish(), lent))
        if lent:
            objects.send(~call, ("lent", *lent))
    except BaseException as error:
        outcome = _raised(call, error)
    scheduler.link.report(outcome)


def report_error(call: int, error: BaseException) -> None:
    scheduler.link.report(_raised(call, error))
