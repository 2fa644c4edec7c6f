"""The template for Go: a small process that forks, confines the child, and makes it a tool or a learner's program.

It never reads a learner's code, which it only passes on as file descriptors.
"""

import gc
import os
import signal
import socket
import stat
from pathlib import Path
from typing import NoReturn

from msgspec import msgpack

from graders.model.errors import SandboxUnavailable
from graders.runtimes.go.confinement import Confinement
from graders.wire import limits
from graders.wire.go import CHANNEL, ORDER_BYTES, Exit, Reap, StartProgram, StartTool
from graders.wire.messages import frame
from graders.wire.orders import Hello

# One processor, no signals, and a collector that starts only when the memory is needed.
_SETTINGS = {
    "GOMAXPROCS": "1",
    "GODEBUG": "asyncpreemptoff=1",
    "GOGC": "off",
    "GOMEMLIMIT": str(limits.MEMORY_BYTES // 2),
}
# Not for `instrument`, which is built on the simulator's runtime and so needs exactly one processor.
_SETTINGS_OF_GOS_TOOLS = _SETTINGS | {"GOMAXPROCS": "2"}
_orders = msgpack.Decoder(StartTool | StartProgram | Reap)


class Template:
    def __init__(self, confined: bool, library: Path, tools: Path) -> None:
        self.tools = {"instrument": library / "instrument", "compile": tools / "compile", "link": tools / "link"}
        self.confinement, self.problem = None, ""
        os.chdir(library)  # which holds the list of packages
        try:
            self.confinement = Confinement(library, self.tools.values()) if confined else None
        except SandboxUnavailable as error:
            self.problem = str(error)

    def serve(self, control: socket.socket) -> NoReturn:
        while True:
            data, descriptors, _, _ = socket.recv_fds(control, ORDER_BYTES, 3)
            if not data:
                os.killpg(0, signal.SIGKILL)
            order = _orders.decode(data)
            if isinstance(order, Reap):  # Until now the pid could not be reused, so the judge could safely signal it.
                _, status, used = os.wait4(order.pid, 0)
                if order.report:
                    control.send(msgpack.encode(Exit(os.waitstatus_to_exitcode(status), used.ru_utime + used.ru_stime)))
            elif os.fork() == 0:
                try:
                    control.close()
                    self._be_child(order, *descriptors)
                finally:
                    os._exit(1)
            for descriptor in descriptors:
                os.close(descriptor)

    def _be_child(self, order: StartTool | StartProgram, channel: int, *files: int) -> None:
        for_tool = isinstance(order, StartTool)
        for source, target in [(channel, 1), (channel, 2)] if for_tool else [(channel, CHANNEL), (1, 2)]:
            os.dup2(source, target)
        for descriptor in [channel] if for_tool else [channel, *files]:
            os.set_inheritable(descriptor, False)
        pid = os.getpid()
        if not for_tool and not os.fstat(files[0]).st_mode & stat.S_IXUSR:
            self.problem = "Go programs start from memory, which the kernel's setting vm.memfd_noexec forbids."
        if self.confinement:
            try:
                self.confinement.apply(for_tool)
            except OSError as error:
                self.problem = f"The kernel refused to confine a process: {error}."
        os.write(channel, frame(Hello(pid, self.problem)))
        if self.problem:
            return
        if isinstance(order, StartProgram):
            os.execve(files[0], ["submission"], _SETTINGS)
        paths = [f"/proc/self/fd/{descriptor}" for descriptor in files]
        settings = _SETTINGS if order.tool == "instrument" else _SETTINGS_OF_GOS_TOOLS
        os.execve(self.tools[order.tool], [order.tool, *(each.format(*paths) for each in order.arguments)], settings)


def main(standard_path: list[str], control: str, confined: str, library: str, tools: str) -> NoReturn:
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Template(confined == "confined", Path(library), Path(tools)).serve(socket.socket(fileno=int(control)))
