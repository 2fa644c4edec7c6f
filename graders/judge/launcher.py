"""The judge's side of the sandbox: starts the template and hands out its children."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import json

from graders.judge.child import Child
from graders.judge.watchdog import Budget
from graders.model.errors import PlatformError
from graders.model.source import Language
from graders.protocol import ENVIRONMENT, LOADER_SETTINGS
from graders.wire.offer import NO_OFFER, Offer
from graders.wire.orders import ORDER, Order

BOOTSTRAP = """import sys
standard = sys.path[:]
sys.path += sys.argv[1].splitlines()
from graders.runtimes.{language}.template import main
main(standard, *sys.argv[2:])"""


def start_template(
    language: Language, control: socket.socket, confined: bool, *settings: str
) -> "subprocess.Popen[bytes]":
    """`control` is the template's end, and is closed here."""
    # Not the current folder, which may hold submissions named like a library.
    folders = [folder for entry in sys.path if (folder := Path(entry).resolve()) != Path.cwd()]
    packages = map(str, [*folders, Path(__file__).parents[2]])
    with control:
        arguments = ["\n".join(packages), str(control.fileno()), "confined" if confined else "open", *settings]
        return subprocess.Popen(
            [sys.executable, "-S", "-P", "-X", "utf8", "-c", BOOTSTRAP.format(language=language), *arguments],
            env=ENVIRONMENT | {name: os.environ[name] for name in LOADER_SETTINGS if name in os.environ},
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[control.fileno()],
            start_new_session=True,
        )


class Launcher:
    def __init__(self, confined: bool, preload: Iterable[str], offer: Offer = NO_OFFER) -> None:
        self.offer = offer
        self.control, theirs = socket.socketpair()
        self.template = start_template("python", theirs, confined, json.encode(offer).decode(), *preload)
        self.spare = Child(self._fork(Order.PYTHON))

    def take(self, budget: Budget) -> Child:
        """The child that stands ready. The next one gets ready while this one works."""
        self.spare.greet()
        child, self.spare = self.spare, Child(self._fork(Order.PYTHON))
        child.charge_to(budget)
        return child

    def take_database(self, budget: Budget) -> Child:
        child = Child(self._fork(Order.SQL))
        child.greet()
        child.charge_to(budget)
        return child

    def discard(self, child: Child) -> None:
        child.kill(alive=self.template.poll() is None)
        with suppress(OSError):  # a dead template shows at the next fork
            self.control.sendall(ORDER.pack(Order.REAP, child.pid))

    def close(self) -> None:
        """The template takes its children with it."""
        self.spare.channel.close()
        self.control.close()
        self.template.wait()

    def _fork(self, order: Order) -> socket.socket:
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                socket.send_fds(self.control, [ORDER.pack(order, 0)], [theirs.fileno()])
            except OSError as error:
                ours.close()
                raise PlatformError(f"The sandbox's template has stopped: {error}") from error
        return ours
