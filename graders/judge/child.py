"""One sandboxed process, as the judge sees it: a source of untrusted bytes that must be watched."""

import os
import select
import signal
import socket
from contextlib import suppress
from pathlib import Path
from time import monotonic  # by name, since a tester replaces the clocks in `time`
from typing import TypeVar

from msgspec import DecodeError, msgpack

from graders.judge.watchdog import Budget
from graders.model.defects import LibraryProblem
from graders.model.errors import AuthorError, PlatformError, SandboxUnavailable
from graders.wire import limits
from graders.wire.limits import LimitReached
from graders.wire.messages import HEADER, frame
from graders.wire.orders import Hello

LOOK_SECONDS = 0.05
STARTUP_SECONDS = 60
MOST_REAL_THREADS = 1000
TICKS = os.sysconf("SC_CLK_TCK")
T = TypeVar("T")


def _status(path: Path) -> list[bytes]:
    """The fields of a /proc stat file, from the state on."""
    return path.read_bytes().rpartition(b") ")[2].split()


def _cpu_seconds(status: list[bytes]) -> float:
    return (int(status[11]) + int(status[12])) / TICKS


class Child:
    def __init__(self, channel: socket.socket) -> None:
        self.channel = channel
        self.pid = 0
        self.budget = Budget()
        self.next_look = 0.0
        self.poll = select.poll()
        self.poll.register(channel, select.POLLIN)

    def greet(self) -> None:
        if self.pid:
            return
        self.channel.settimeout(STARTUP_SECONDS)
        try:
            (size,) = HEADER.unpack(self.channel.recv(HEADER.size) or b"\0\0\0\0")
            hello = msgpack.decode(self.channel.recv(size), type=Hello)
        except (OSError, DecodeError) as error:
            raise PlatformError("The sandbox's process did not start.") from error
        if hello.problem:
            raise SandboxUnavailable(f"{hello.problem} To grade only code of your own, pass --no-sandbox.")
        if hello.broken_library:
            raise AuthorError(LibraryProblem("fails", *hello.broken_library))
        self.pid = hello.pid
        self.channel.setblocking(False)

    def charge_to(self, budget: Budget) -> None:
        self.budget, self.next_look = budget, monotonic() + LOOK_SECONDS

    def exchange(self, message: object, decoder: "msgpack.Decoder[T]") -> T:
        try:
            self._send(frame(message))
            payload = self._receive()
        except ConnectionError:
            self._look()
            if self._killed_from_outside():
                raise PlatformError("The sandbox's process was killed from outside.") from None
            raise LimitReached("exit") from None
        try:
            return decoder.decode(payload)
        except (DecodeError, RecursionError, ValueError, OverflowError):
            raise LimitReached("garbage") from None

    def measure(self) -> None:
        with suppress(OSError):
            self.budget.cpu[self.pid] = _cpu_seconds(_status(Path(f"/proc/{self.pid}/stat")))

    def kill(self, alive: bool) -> None:
        """With its template dead, the child is gone too, and the pid may be someone else's."""
        if alive:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
        self.channel.close()

    def _killed_from_outside(self) -> bool:
        """Confined code can send no signal, so these came from an operator or the kernel's memory killer."""
        try:
            return int(_status(Path(f"/proc/{self.pid}/stat"))[49]) in (signal.SIGKILL, signal.SIGTERM)
        except OSError:
            return Path("/proc/self").exists()  # already reaped, so its template is gone

    def _send(self, data: bytes) -> None:
        while data:
            try:
                data = data[self.channel.send(data) :]
            except BlockingIOError:
                writable = select.poll()
                writable.register(self.channel, select.POLLOUT)
                self._await(writable)

    def _receive(self) -> memoryview:
        data, size = bytearray(), HEADER.size
        while len(data) < size:
            try:
                self._await(self.poll)
            except LimitReached as reached:
                raise LimitReached("garbage" if data and reached.limit == "blocked" else reached.limit) from None
            if not (received := self.channel.recv(65536)):
                raise ConnectionResetError
            data += received
            if len(data) >= HEADER.size:
                size = HEADER.size + HEADER.unpack_from(data)[0]
            if size > limits.MESSAGE_BYTES:
                raise LimitReached("garbage")
        if len(data) > size:
            raise LimitReached("garbage")
        return memoryview(data)[HEADER.size :]

    def _await(self, poll: select.poll) -> None:
        while True:
            ready = poll.poll(LOOK_SECONDS * 1000)
            if monotonic() > self.next_look:
                self._look(silent=not ready)
            if ready:
                return

    def _look(self, silent: bool = False) -> None:
        self.next_look = monotonic() + LOOK_SECONDS / 2
        process = Path(f"/proc/{self.pid}")
        try:
            fields = _status(process / "stat")
        except OSError:  # no /proc, as on macOS with --no-sandbox: silence has to stand for CPU time
            self.budget.cpu[self.pid] = self.budget.cpu.get(self.pid, 0) + LOOK_SECONDS * silent
        else:
            self.budget.cpu[self.pid] = _cpu_seconds(fields)
            if int(fields[17]) > MOST_REAL_THREADS:
                raise LimitReached("threads")
            with suppress(OSError):  # a thread that ends meanwhile was not blocked
                if silent and all(_status(task)[0] in b"SZ" for task in process.glob("task/*/stat")):
                    self.budget.blocked += LOOK_SECONDS
        self.budget.enforce()
