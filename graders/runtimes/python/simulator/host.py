"""Loads the learner's module and makes the calls that the judge asks for."""

import linecache
import logging
import socket
import sys
import threading
import urllib.request
from collections.abc import Callable, Coroutine
from functools import lru_cache, partial
from types import CodeType
from typing import Any, NoReturn

from graders.model.text import encodable
from graders.protocol import EPOCH, FILENAME
from graders.runtimes.python.simulator import loop, outcomes, services, signals, threads
from graders.runtimes.python.simulator.clocks import clocks
from graders.runtimes.python.simulator.link import current_call, learner_line
from graders.runtimes.python.simulator.output import console
from graders.runtimes.python.simulator.process import Process
from graders.runtimes.python.simulator.scheduler import Task, scheduler
from graders.runtimes.python.simulator.sockets import network
from graders.wire.limits import MIB
from graders.wire.messages import Begin, Cancel, Invoke, Kill, Loaded, Missing, Waiting, Where
from graders.wire.values import unpack

WORKER_STACK_BYTES = 2 * MIB


@lru_cache(maxsize=1)
def _compile(source: str) -> CodeType:
    linecache.cache[FILENAME] = (len(source), None, source.splitlines(keepends=True), FILENAME)
    return compile(source, FILENAME, "exec", dont_inherit=True)


def _restore_global_settings() -> None:
    """What a program commonly sets for its whole process must not reach the next client."""
    sys.stdout = sys.stderr = console
    socket.setdefaulttimeout(None)
    urllib.request.install_opener(None)
    if logging.root.level != logging.WARNING:
        logging.root.setLevel(logging.WARNING)
    for logger in (logging.root, *logging.root.manager.loggerDict.values()):
        if isinstance(logger, logging.Logger) and logger.handlers:
            logger.handlers = [handler for handler in logger.handlers if isinstance(handler, logging.NullHandler)]
    threads.forget_threads()
    loop.forget_loops()
    signals.forget_handlers()


class Host:
    def __init__(self) -> None:
        self.program = Begin("", True, EPOCH)
        self.processes: dict[int, Process] = {}
        self.async_calls: dict[Process, loop.Calls] = {}
        self.cancelled = threading.Event()
        self.cancels_by_event = False
        self.idle: list[Task] = []
        self.jobs: dict[Task, Callable[[], None]] = {}
        scheduler.handlers.update(
            {Begin: self.begin, Invoke: self.invoke, Cancel: self.cancel, Kill: self.kill, Where: self.where}
        )

    def work(self) -> NoReturn:
        """A worker's life. The first thread is one; more start when calls overlap or one is abandoned."""
        task = scheduler.current
        while True:
            if task not in self.jobs:
                task.process = task.alarm = None
                self.idle.append(task)
                scheduler.wait(lambda: task in self.jobs)
            try:
                self.jobs.pop(task)()
            except MemoryError:
                scheduler.link.out_of_memory()

    def run_here(self, event: Invoke) -> None:
        """Make one call on this thread, without becoming a worker."""
        self.idle.append(scheduler.current)
        self.invoke(event)
        self.processes[event.process].enter()
        self.jobs.pop(scheduler.current)()
        scheduler.current.process = None

    def begin(self, event: Begin) -> None:
        for number in self.processes:
            self.kill(Kill(number))
        self.program, self.processes, self.async_calls = event, {}, {}
        self.cancelled, self.cancels_by_event = threading.Event(), False
        clocks.begin(event.epoch)
        console.written = network.uploaded = 0
        _restore_global_settings()

    def invoke(self, event: Invoke) -> None:
        if not self.processes:
            scheduler.reseed(event.identity.seed)
        if event.process not in self.processes:
            self.processes[event.process] = Process(event.identity, "__main__" if self.program.script else "submission")
        process = self.processes[event.process]
        task = self.idle.pop() if self.idle else scheduler.spawn(self.work, None, WORKER_STACK_BYTES)
        task.process = process
        self.jobs[task] = partial(self._call, process, event)

    def cancel(self, event: Cancel) -> None:
        self.cancelled.set()
        if not self.cancels_by_event:
            for calls in self.async_calls.values():
                calls.cancel()

    def kill(self, event: Kill) -> None:
        scheduler.kill(self.processes[event.process])
        network.hang_up(self.processes[event.process])

    def where(self, event: Where) -> None:
        frames = sys._current_frames()
        blocked = sorted(scheduler.tasks, key=lambda task: not task.reading)
        lines = [learner_line(frames[task.ident]) for task in blocked if task.process and task.ident in frames]
        scheduler.link.report(Waiting(next(filter(None, [*loop.waiting_lines(), *lines]), None)))

    def _call(self, process: Process, event: Invoke) -> None:
        current_call.set(event.call)
        try:
            self._load(process)
            if event.kind != "method" and event.name and not callable(vars(process.module).get(event.name)):
                names = vars(process.module).items()
                own = [encodable(name) for name, value in names if getattr(value, "__module__", "") == "submission"]
                scheduler.link.report(Missing(event.name, own))
                return
            scheduler.link.report(Loaded(event.call))
            args, kwargs = unpack(event.arguments, self._resolve)
            owner = process.built if event.kind == "method" else process.module
            result = getattr(owner, event.name)(*args, **kwargs) if event.name else None
            if event.kind == "entry":
                process.built = result
            if isinstance(result, Coroutine):
                if process not in self.async_calls:
                    self.async_calls[process] = loop.Calls()
                self.async_calls[process].run(result, partial(outcomes.report, event.call))
            else:
                outcomes.report(event.call, lambda: result)
        except BaseException as error:
            outcomes.report_error(event.call, error)

    def _load(self, process: Process) -> None:
        if not process.loading:
            process.loading = True
            process.module.__file__ = FILENAME
            exec(_compile(self.program.source), vars(process.module))
            process.loaded = True
        elif not process.loaded:
            scheduler.wait(lambda: process.loaded)

    def _resolve(self, handle: str) -> Any:
        if handle == "cancel":
            self.cancels_by_event = True
            return self.cancelled
        return services.HANDLES[handle]()
