"""The template process: imports the client libraries once, then forks a confined child for each request.

It never holds a secret, a check, a solution or anyone's code. A child gets its code only once it is locked down.
"""

import gc
import importlib
import io
import mimetypes
import os
import signal
import site
import socket
import ssl  # noqa: F401 - its classes must derive from the real socket
import sys
import traceback
from typing import TYPE_CHECKING, NoReturn

from msgspec import json

from graders.model.errors import SandboxUnavailable
from graders.runtimes.python import libraries
from graders.runtimes.python.simulator import (
    clocks,
    locks,
    memos,
    polling,
    process,
    scratch,
    signals,
    sockets,
    threads,
    tls,
)
from graders.runtimes.python.simulator.disk import HOME
from graders.runtimes.python.simulator.link import Link, exit_process, send
from graders.runtimes.python.simulator.scheduler import scheduler
from graders.runtimes.python.sql.server import Database
from graders.wire.messages import frame
from graders.wire.offer import Offer
from graders.wire.orders import ORDER, Hello, Order

if TYPE_CHECKING:
    from graders.runtimes.python.confinement import Confinement

_getpid = os.getpid


class Template:
    def __init__(self, confined: bool, standard_path: list[str], offer: Offer, preload: list[str]) -> None:
        offered = libraries.OfferedLibraries(standard_path, offer)
        self.confinement: Confinement | None = None
        self.problem = ""
        if confined:
            try:
                self.confinement = _prepare_confinement(offered)
            except SandboxUnavailable as error:
                self.problem = str(error)

        for part in (process, clocks, signals, locks, threads, sockets, polling, tls, scratch):
            part.install()
        memos.install(files_never_change=confined)
        # These import asyncio and urllib, which must find the simulator already in place.
        importlib.import_module("graders.runtimes.python.simulator.loop").install()
        self.host = importlib.import_module("graders.runtimes.python.simulator.host").Host()
        rehearsal = importlib.import_module("graders.runtimes.python.simulator.rehearsal")

        site.setquit()
        mimetypes.knownfiles.clear()
        for name in set(os.environ) - {"TZ"}:  # requests searches them all, four times a request
            del os.environ[name]
        os.environ["HOME"] = HOME
        if sys.platform == "darwin":
            os.environ["no_proxy"] = "*"  # asking the system for its proxies is not safe after a fork
        sys.stdin, sys.argv, sys.breakpointhook = io.StringIO(), [""], _refuse_to_debug
        offered.hide_the_rest()
        libraries.preload(preload)
        self.broken_library = offered.preload_offer()
        self.rehearsal = rehearsal.Rehearsal(self.host, [*(() if self.broken_library else offer.names), *preload])
        self.rehearsal.play_all()
        gc.freeze()

    def serve(self, control: socket.socket) -> NoReturn:
        while True:
            data, descriptors, _, _ = socket.recv_fds(control, ORDER.size, 1)
            if not data:
                os.killpg(0, signal.SIGKILL)
            order, pid = ORDER.unpack(data)
            if order == Order.REAP:
                # Until now the pid could not be reused, so the judge could safely signal it.
                os.waitpid(pid, 0)
                continue
            if os.fork() == 0:
                try:
                    control.close()
                    self._be_child(descriptors[0], order)
                finally:
                    exit_process(1)
            os.close(descriptors[0])

    def _be_child(self, channel: int, order: Order) -> None:
        if order == Order.SQL:
            scratch.bypass()
        database = Database() if order == Order.SQL else None
        os.dup2(0, 2)
        if self.confinement:
            try:
                self.confinement.apply(for_sql=database is not None)
            except OSError as error:
                self.problem = f"The kernel refused to confine a process: {error}."
        send(channel, frame(Hello(_getpid(), self.problem, self.broken_library)))
        if self.problem:
            return
        if database:
            database.serve(channel)
        self.rehearsal.warm_up()
        scheduler.link = Link(channel)
        vars(os)["_exit"] = lambda status: scheduler.link.breach("exit")  # which hands over what was printed
        self.host.work()


def _refuse_to_debug(*arguments: object, **options: object) -> NoReturn:
    """With nobody at the keyboard the debugger quits, but each version of Python does that at another line."""
    from bdb import BdbQuit

    raise BdbQuit


def _prepare_confinement(offered: libraries.OfferedLibraries) -> "Confinement":
    if sys.platform != "linux":
        raise SandboxUnavailable("The sandbox needs Linux.")
    from graders.runtimes.python.confinement import Confinement

    return Confinement(offered.readable_paths())


def main(standard_path: list[str], control: str, confined: str, offer: str, *preload: str) -> NoReturn:
    # Collections would close forgotten sockets at times that depend on the template's past.
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        connection = socket.socket(fileno=int(control))
        Template(confined == "confined", standard_path, json.decode(offer, type=Offer), list(preload)).serve(connection)
    except Exception:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        exit_process(1)  # an ordinary exit would wait for simulated threads
