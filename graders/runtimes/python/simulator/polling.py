"""`select` and `poll` over simulated sockets. `selectors`, and through it asyncio, are built on them."""

import importlib
import select
import selectors
from collections.abc import Iterable
from typing import Any

from graders.runtimes.python.simulator.clocks import check_duration
from graders.runtimes.python.simulator.scheduler import scheduler
from graders.runtimes.python.simulator.sockets import network

# asyncio polls without waiting on most passes. Asking the judge each time would be slow, and never would starve I/O.
QUIET_POLLS = 50


def _descriptor(file: Any) -> int:
    return file if isinstance(file, int) else int(file.fileno())


class Poll:
    def __init__(self) -> None:
        self.watched: dict[int, int] = {}

    def register(self, file: Any, events: int = select.POLLIN | select.POLLOUT) -> None:
        self.watched[_descriptor(file)] = events

    modify = register

    def unregister(self, file: Any) -> None:
        del self.watched[_descriptor(file)]

    def poll(self, milliseconds: float | None = None) -> list[tuple[int, int]]:
        return self.wait(None if milliseconds is None or milliseconds < 0 else milliseconds / 1000)

    def wait(self, seconds: float | None) -> list[tuple[int, int]]:
        remote = [each for each in self.watched if (socket := network.sockets.get(each)) and socket.remote]
        if (ready := self.ready()) or (seconds == 0 and not self.watched):
            return ready
        scheduler.wait(self.ready, seconds, remote)
        return self.ready()

    def ready(self) -> list[tuple[int, int]]:
        found = []
        for descriptor, wanted in self.watched.items():
            if (socket := network.sockets.get(descriptor)) is None:
                found.append((descriptor, select.POLLNVAL))
            elif events := wanted & (select.POLLIN * socket.readable() | select.POLLOUT * socket.writable()):
                found.append((descriptor, events))
        return found


def select_with(
    poll: Poll, readers: Iterable[Any], writers: Iterable[Any], errors: Iterable[Any], timeout: float | None = None
) -> tuple[list[Any], list[Any], list[Any]]:
    groups = {select.POLLIN: list(readers), select.POLLOUT: list(writers)}
    for event, files in groups.items():
        for file in files:
            poll.register(file, poll.watched.get(_descriptor(file), 0) | event)
    ready = dict(poll.wait(None if timeout is None else check_duration(timeout, "timeout must be non-negative")))
    readable, writable = ([f for f in files if ready.get(_descriptor(f), 0) & event] for event, files in groups.items())
    return readable, writable, []


def install() -> None:
    vars(select).update(select=staticmethod(lambda *arguments: select_with(Poll(), *arguments)), poll=Poll)
    for name in ("epoll", "kqueue", "devpoll"):
        vars(select).pop(name, None)
    importlib.reload(selectors)
