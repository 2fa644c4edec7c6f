"""The sandbox's side of live objects: it does whatever the judge asks to the learner's, and asks about the judge's."""

import asyncio
import os
import pkgutil
import random
import sys
import types
from collections import UserList, UserString, deque
from collections.abc import Callable, Mapping, Set
from typing import Any

from graders.model.text import encodable
from graders.runtimes.python.simulator import clocks
from graders.runtimes.python.simulator.listening import listen
from graders.runtimes.python.simulator.process import Process
from graders.runtimes.python.simulator.scheduler import ScheduledThread, scheduler
from graders.runtimes.python.simulator.services import new_ticket
from graders.wire.limits import LimitReached
from graders.wire.messages import Parcel
from graders.wire.objects import copies
from graders.wire.objects.operations import OPERATIONS, await_here
from graders.wire.objects.packing import base_value
from graders.wire.objects.peer import Keywords, Letter, Peer

_CONTAINERS: dict[Any, Callable[[Any], Any]] = {
    Mapping: dict,
    Set: set,
    list: list,
    UserList: list,
    deque: deque,
    UserString: str,
}
_seed = vars(random)["_inst"].seed


def _as_plain_data(value: Any) -> Any:
    """For the judge to compare with plain data. It never asks the learner's `__eq__`, which could say yes to all."""
    if (base := base_value(value)) is not None:
        return base
    for kind in type(value).__mro__:
        if (recipe := copies.RECIPES.get(name := copies.name_of(kind))) and kind is not range:
            return copies.build(name, list(recipe.parts(value)))
    return next((plain(value) for kind, plain in _CONTAINERS.items() if isinstance(value, kind)), NotImplemented)


def _module(provided: str = "") -> types.ModuleType:
    return Process.running.importer.load(provided) if provided else Process.running.module


def defined_names() -> list[str]:
    names = vars(Process.running.module).items()
    return [encodable(name) for name, value in names if getattr(value, "__module__", "") == "submission"]


def _subclass(name: str, bases: tuple[type, ...], members: Keywords) -> type:
    def fill(namespace: dict[str, Any]) -> None:
        for key, value in members:
            namespace[key] = value

    return types.new_class(name, bases, exec_body=fill)


def _set_environment(variables: tuple[tuple[bytes, bytes | None], ...]) -> None:
    for name, value in variables:
        if value is None:
            os.environb.pop(name, None)
        else:
            os.environb[name] = value


class Objects(Peer):
    other_module = "checks"

    def __init__(self) -> None:
        super().__init__(first_container=1)
        self.inbox: dict[int, Letter] = {}  # by ticket
        self.tickets: dict[ScheduledThread, int] = {}
        self.unpatched: dict[tuple[str, str], Any] = {}
        self.loop: asyncio.AbstractEventLoop | None = None
        self.operations: dict[str, Any] = OPERATIONS | {
            "module": _module,
            "defined": lambda: tuple(defined_names()),
            "listen": listen,
            "plain": _as_plain_data,
            "subclass": _subclass,
            "await": self._await,
            "sleep": clocks.sleep,
            "seed": _seed,
            "recursion_limit": sys.setrecursionlimit,
            "patch": self._patch,
            "environment": _set_environment,
        }

    def receive(self, parcel: Parcel) -> None:
        try:
            self.inbox[parcel.ticket], _ = self.unpack(parcel.content)
        except LimitReached as reached:
            scheduler.link.breach(reached.limit)

    def send(self, ticket: int, letter: Letter) -> None:
        try:
            scheduler.link.report(Parcel(ticket, self.pack(letter)))
        except LimitReached:
            scheduler.link.breach("result")

    def converse(self, request: Letter) -> Letter:
        if (ticket := self.tickets.get(scheduler.current)) is None:
            ticket = self.tickets[scheduler.current] = new_ticket()
        self.send(ticket, request)
        while scheduler.wait(lambda: ticket in self.inbox) and self.inbox[ticket][0] == "ask":
            self.answer(ticket)
        return self.inbox.pop(ticket)

    def answer(self, ticket: int) -> None:
        self.send(ticket, self._outcome(*self.inbox.pop(ticket)[1:]))

    def error_details(self, error: BaseException, has_room: bool) -> dict[str, Any]:
        details = {name: value for name, value in vars(error).items() if not name.startswith("_")}
        return details | {"__cause__": error.__cause__} if has_room else {}

    def _outcome(self, operation: str, *arguments: Any) -> Letter:
        try:
            return "returned", self.operations[operation](*arguments)
        except MemoryError:
            raise
        except BaseException as error:
            return "raised", error

    def _await(self, awaitable: Any) -> Any:
        if asyncio._get_running_loop():
            return await_here(awaitable)

        async def wait() -> Any:
            return await awaitable

        self.loop = self.loop or asyncio.new_event_loop()
        return self.loop.run_until_complete(wait())

    def _patch(self, owner_name: str, name: str, *replacement: Any) -> None:
        """Without a replacement, puts back what was there."""
        try:
            owner = pkgutil.resolve_name(owner_name)
        except (ImportError, AttributeError, ValueError):
            return  # It is one of the test's own, which the learner's code cannot import.
        original = self.unpatched.setdefault((owner_name, name), vars(owner).get(name, NotImplemented))
        if (value := replacement[0] if replacement else original) is not NotImplemented:
            setattr(owner, name, value)
        elif name in vars(owner):
            delattr(owner, name)
