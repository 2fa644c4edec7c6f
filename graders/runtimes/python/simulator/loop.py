"""asyncio on the simulated network. Import this only once the clocks, sockets and threads are in place."""

import asyncio
import selectors
from collections.abc import Callable, Coroutine, Iterator
from contextvars import copy_context
from typing import Any

from graders.protocol import FILENAME
from graders.runtimes.python.simulator import names
from graders.runtimes.python.simulator.polling import QUIET_POLLS
from graders.runtimes.python.simulator.sockets import begin_lookup
from graders.runtimes.python.simulator.threads import serial_hash


class Selector(selectors.SelectSelector):
    """Unlike the poll selector, this one does not round waits up to a millisecond."""

    polls = 0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        self.polls = self.polls + 1 if timeout == 0 else 0
        if self.polls % QUIET_POLLS:
            return []
        return super().select(timeout)


class Task(asyncio.Task[Any]):
    __hash__ = serial_hash


class Future(asyncio.Future[Any]):
    __hash__ = serial_hash


def _make_task(loop: asyncio.AbstractEventLoop, coroutine: Any, /, **options: Any) -> Task:
    """The stock names count every task that this process has ever made."""
    task = Task(coroutine, loop=loop, **options)
    task.set_name(options.get("name") or f"Task-{hash(task)}")
    return task


Loop = asyncio.SelectorEventLoop
_initialise = Loop.__init__
loops: list[Loop] = []


def _start_loop(loop: Loop, selector: object = None) -> None:
    _initialise(loop, Selector())
    loop.set_task_factory(_make_task)
    loops.append(loop)


async def _resolve(loop: Loop, host: Any, port: Any, **options: Any) -> Any:
    """The stock loop would start a thread for this."""
    if line := begin_lookup(host):
        with line:
            line.setblocking(False)
            return names.answer(host, port, await loop.sock_recv(line, names.ANSWER_BYTES))  # type: ignore[arg-type]
    return names.answer(host, port)


class Calls:
    """Runs a process's `async def` calls on one loop, as an asynchronous program would."""

    def __init__(self) -> None:
        self.loop = Loop()
        self.tasks: list[asyncio.Task[Any]] = []
        self.running = False

    def run(self, coroutine: Coroutine[Any, Any, Any], report: Callable[[Callable[[], Any]], None]) -> None:
        def finish(task: asyncio.Task[Any]) -> None:
            self.tasks.remove(task)
            report(task.result)
            if not self.tasks:
                self.loop.stop()

        task = self.loop.create_task(coroutine, context=copy_context())
        task.add_done_callback(finish)
        self.tasks.append(task)
        if self.running:
            self.wake()
            return
        self.running = True
        # A task that a call leaves behind goes on, as it would in a program that has other work to do.
        while unfinished := asyncio.all_tasks(self.loop):
            if not self.tasks:
                min(unfinished, key=hash).add_done_callback(lambda _: self.loop.stop())
            self.loop.run_forever()
        self.running = False

    def cancel(self) -> None:
        for task in self.tasks:
            self.loop.call_soon_threadsafe(task.cancel)

    def wake(self) -> None:
        self.loop.call_soon_threadsafe(lambda: None)


def waiting_lines() -> Iterator[int]:
    """Where the learner's coroutines are suspended, newest task and innermost frame first."""
    tasks = [task for loop in loops for task in asyncio.all_tasks(loop)]
    for task in sorted(tasks, key=hash, reverse=True):
        lines = []
        awaited: Any = task.get_coro()
        while frame := getattr(awaited, "cr_frame", None):
            if frame.f_code.co_filename == FILENAME:
                lines.append(frame.f_lineno)
            awaited = awaited.cr_await
        yield from reversed(lines)


def forget_loops() -> None:
    loops.clear()
    vars(asyncio.events)["_event_loop_policy"] = None


def install() -> None:
    """Changes the stock class in place, since each version of Python has its own ways of reaching it."""
    methods = {"__init__": _start_loop, "getaddrinfo": _resolve, "create_future": lambda loop: Future(loop=loop)}
    for name, method in methods.items():
        setattr(Loop, name, method)
