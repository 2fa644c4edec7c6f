"""The judge's side of the template for Go: runs the tools, and starts programs."""

import socket
from collections.abc import Sequence
from contextlib import suppress

from msgspec import msgpack

from graders.judge.child import Child
from graders.judge.go import library
from graders.judge.go.installation import find_go
from graders.judge.launcher import start_template
from graders.model.errors import PlatformError
from graders.wire import limits
from graders.wire.go import ORDER_BYTES, Exit, Reap, StartProgram, StartTool

MOST_OUTPUT_BYTES = 64 * limits.KIB  # of a tool


class GoLauncher:
    def __init__(self, confined: bool) -> None:
        self.go = find_go()
        self.library = library.prepared(self.go)
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.template = start_template("go", theirs, confined, str(self.library), str(self.go.tools))

    def is_usable(self) -> bool:
        """An operator may upgrade Go, or empty the cache, while a worker runs."""
        return self.template.poll() is None and find_go() == self.go and self.library.exists()

    def start_program(self, program: int) -> Child:
        return self._start(StartProgram(), [program])

    def run_tool(self, order: StartTool, files: Sequence[int]) -> tuple[Exit, str]:
        """Waits for its end, and gives what it printed too."""
        child = self._start(order, files)
        with child.channel:
            child.greet()
            child.channel.settimeout(limits.WALL_SECONDS)
            with child.channel.makefile("rb") as printed:
                output = printed.read(MOST_OUTPUT_BYTES)
        self.control.send(msgpack.encode(Reap(child.pid, report=True)))
        if not (answer := self.control.recv(ORDER_BYTES)):
            raise PlatformError("The sandbox's template has stopped.")
        return msgpack.decode(answer, type=Exit), output.decode(errors="replace")

    def discard(self, child: Child) -> None:
        child.kill(alive=self.template.poll() is None)
        with suppress(OSError):  # a dead template shows at the next fork
            self.control.send(msgpack.encode(Reap(child.pid)))

    def close(self) -> None:
        """The template takes its children with it."""
        self.control.close()
        self.template.wait()

    def _start(self, order: StartTool | StartProgram, files: Sequence[int]) -> Child:
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                socket.send_fds(self.control, [msgpack.encode(order)], [theirs.fileno(), *files])
            except OSError:
                ours.close()
                raise
        return Child(ours)
