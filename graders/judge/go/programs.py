"""The processes of one Go answer. Only a new process has fresh variables, so each run gets one."""

from typing import BinaryIO, TypeVar

from msgspec import msgpack
from msgspec.structs import replace

from graders.judge.child import Child
from graders.judge.go.launcher import GoLauncher
from graders.judge.watchdog import Budget
from graders.wire.messages import Begin, Jump, Kill, Notice, Turn

T = TypeVar("T")


class Programs:
    """Takes the place of one Child, and hands its turns to the process that they are for."""

    def __init__(self, launcher: GoLauncher, budget: Budget) -> None:
        self.launcher, self.budget = launcher, budget
        self.program: BinaryIO | None = None
        self.child: Child | None = None
        self.spare: Child | None = None
        self.setting: list[Notice] = []  # what a process that starts in the middle of this run has missed

    def load(self, program: BinaryIO) -> None:
        self.program, self.spare = program, self.launcher.start_program(program.fileno())

    def exchange(self, message: object, decoder: "msgpack.Decoder[T]") -> T:
        if isinstance(message, Turn):
            message = replace(message, notices=self._for_the_process(message.notices))
        assert self.child is not None
        return self.child.exchange(message, decoder)

    def measure(self) -> None:
        if self.child:
            self.child.measure()

    def close(self) -> None:
        if self.program and self.spare:
            with self.program, self.spare.channel:
                self._discard()
                self.spare.greet()
                self.launcher.discard(self.spare)

    def _for_the_process(self, notices: list[Notice]) -> list[Notice]:
        kept: list[Notice] = []
        for notice in notices:
            match notice:
                case Begin():
                    self.setting = [replace(notice, source="", provided=())]
                case Jump():
                    self.setting.append(notice)
            if isinstance(notice, Begin | Kill):
                self._replace_process()
                kept = [*self.setting]
            else:
                kept.append(notice)
        return kept

    def _replace_process(self) -> None:
        """The next one gets ready while this one works."""
        assert self.program and self.spare
        self._discard()
        self.spare.greet()
        self.child, self.spare = self.spare, self.launcher.start_program(self.program.fileno())
        self.child.charge_to(self.budget)

    def _discard(self) -> None:
        used, self.child = self.child, None
        if used:
            used.measure()
            self.launcher.discard(used)
