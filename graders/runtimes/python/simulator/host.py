"""Loads the learner's module and makes the calls that the judge asks for."""

import linecache
import logging
import random
import socket
import sys
import threading
import urllib.request
from collections.abc import Callable, Coroutine
from contextlib import nullcontext
from functools import lru_cache, partial
from types import CodeType
from typing import Any, NoReturn

from graders.protocol import EPOCH, FILENAME
from graders.runtimes.python.simulator import database, loop, outcomes, preemption, scratch, store, threads
from graders.runtimes.python.simulator.clocks import clocks
from graders.runtimes.python.simulator.link import current_call, is_importing, learner_line
from graders.runtimes.python.simulator.objects import Objects, defined_names
from graders.runtimes.python.simulator.output import console
from graders.runtimes.python.simulator.process import Process
from graders.runtimes.python.simulator.scheduler import ScheduledThread, scheduler
from graders.runtimes.python.simulator.sockets import network
from graders.wire.limits import MIB
from graders.wire.messages import (
    Begin,
    Cancel,
    Invoke,
    Kill,
    Loaded,
    Missing,
    Overlapped,
    Parcel,
    Resume,
    Returned,
    Waiting,
    Where,
)
from graders.wire.values import unpack

CALL_STACK_BYTES = 2 * MIB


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


class Host:
    def __init__(self) -> None:
        self.program = Begin("", True, EPOCH)
        self.processes: dict[int, Process] = {}
        self.async_calls: dict[Process, loop.Calls] = {}
        self.cancelled = threading.Event()
        self.cancels_by_event = False
        self.objects = Objects()
        self.idle: list[ScheduledThread] = []
        self.jobs: dict[ScheduledThread, Callable[[], None]] = {}
        scheduler.handlers.update(
            {Begin: self.begin, Invoke: self.invoke, Cancel: self.cancel, Kill: self.kill, Where: self.where}
        )
        scheduler.handlers.update({Resume: self.resume, Parcel: lambda parcel: self.objects.receive(parcel)})

    def work(self) -> NoReturn:
        """Make calls on this thread for ever. More such threads start when calls overlap, or when one is killed."""
        thread = scheduler.current
        while True:
            if thread not in self.jobs:
                self.idle.append(thread)
                scheduler.wait(lambda: thread in self.jobs)
            try:
                self.jobs.pop(thread)()
            except MemoryError:
                scheduler.link.out_of_memory()

    def run_here(self, notice: Invoke) -> None:
        """Make one call on this thread, and return."""
        self.idle.append(scheduler.current)
        self.invoke(notice)
        self.processes[notice.process].enter()
        self.jobs.pop(scheduler.current)()

    def begin(self, notice: Begin) -> None:
        for number in self.processes:
            self.kill(Kill(number))
        self.program, self.processes, self.async_calls = notice, {}, {}
        self.cancelled, self.cancels_by_event = threading.Event(), False
        self.objects = Objects()
        clocks.begin(notice.epoch)
        console.begin_run()
        network.uploaded, network.direct = 0, notice.direct
        _restore_global_settings()

    def resume(self, notice: Resume) -> None:
        for process in self.processes.values():
            if notice.was_cut_short:
                scheduler.kill(process)
                process.alive, process.calls_on_threads, self.objects.loop = True, set(), None
        clocks.count_from(notice.elapsed)
        console.begin_run()
        network.uploaded, network.direct = 0, True
        random.seed(notice.seed)

    def invoke(self, notice: Invoke) -> None:
        if not self.processes:
            scheduler.reseed(notice.identity.seed)
        if notice.process not in self.processes:
            self.processes[notice.process] = Process(
                notice.identity, "__main__" if self.program.script else "submission", self.program.provided
            )
        process = self.processes[notice.process]
        thread = self.idle.pop() if self.idle else scheduler.spawn(self.work, None, CALL_STACK_BYTES)
        thread.process, thread.contended = process, False
        thread.priority = int(notice.preemption is not None and notice.preemption.call == notice.call)
        process.calls_on_threads.add(notice.call)
        if len(process.calls_on_threads) > 1:
            process.overlapping |= process.calls_on_threads
        self.jobs[thread] = partial(self._call, process, notice)

    def cancel(self, notice: Cancel) -> None:
        self.cancelled.set()
        if not self.cancels_by_event:
            for calls in self.async_calls.values():
                calls.cancel()

    def kill(self, notice: Kill) -> None:
        scheduler.kill(self.processes[notice.process])
        network.hang_up(self.processes[notice.process])
        scratch.discard(self.processes[notice.process])

    def where(self, notice: Where) -> None:
        frames = sys._current_frames()
        blocked = sorted(scheduler.threads, key=lambda thread: not thread.reading)
        lines = [learner_line(frames[t.real_ident]) for t in blocked if t.process and t.real_ident in frames]
        scheduler.link.report(Waiting(next(filter(None, [*loop.waiting_lines(), *lines]), None)))

    def _call(self, process: Process, notice: Invoke) -> None:
        current_call.set(notice.call)
        threads.begin_call(process)
        try:
            self._load(process)
            if notice.kind == "operation":
                scheduler.link.report(Loaded(notice.call))
                self.objects.answer(~notice.call)
                process.calls_on_threads.discard(notice.call)
                scheduler.link.report(Returned(notice.call, None))
                return
            if notice.kind != "method" and notice.name and not callable(vars(process.module).get(notice.name)):
                scheduler.link.report(Missing(notice.name, defined_names()))
                return
            scheduler.link.report(Loaded(notice.call))
            _, *lent = self.objects.inbox.pop(~notice.call, ("lent",))
            args, kwargs = unpack(notice.arguments, self._resolve, lambda live: lent[live.position])
            args = [process.shared.setdefault(repr(a), a) if at in notice.shared else a for at, a in enumerate(args)]
            owner = process.built if notice.kind == "method" else process.module
            result = None
            try:
                with preemption.tracing(notice.preemption, notice.call) if notice.preemption else nullcontext():
                    result = getattr(owner, notice.name)(*args, **kwargs) if notice.name else None
            finally:
                process.calls_on_threads.discard(notice.call)
                if notice.call in process.overlapping and not isinstance(result, Coroutine):
                    contended = scheduler.current.contended or scheduler.others_can_run()
                    scheduler.link.report(Overlapped(notice.call, contended))
            if notice.kind == "entry":
                process.built = result
            if isinstance(result, Coroutine):
                if process not in self.async_calls:
                    self.async_calls[process] = loop.Calls()
                self.async_calls[process].run(result, partial(outcomes.report, self.objects, notice.call))
            else:
                outcomes.report(self.objects, notice.call, lambda: result)
        except BaseException as error:
            outcomes.report_error(notice.call, error)
        finally:
            threads.end_call()

    def _load(self, process: Process) -> None:
        if not process.loading:
            process.loading = True
            process.module.__file__ = FILENAME
            before = is_importing.set(not self.program.script)
            try:
                exec(_compile(self.program.source), vars(process.module))
            finally:
                is_importing.reset(before)
            process.loaded = True
        elif not process.loaded:
            scheduler.wait(lambda: process.loaded)

    def _resolve(self, handle: str) -> Any:
        if handle == "cancel":
            self.cancels_by_event = True
            return self.cancelled
        return {"db": database.Connection, "store": store.Store}[handle]()
