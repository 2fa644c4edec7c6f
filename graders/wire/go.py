"""What the judge asks of the template for Go."""

from typing import Literal

from msgspec import Struct

CHANNEL = 63  # the file descriptor on which a learner's program finds the judge
ORDER_BYTES = 4096

Tool = Literal["instrument", "compile", "link"]


class StartTool(Struct, tag=True):
    """Comes with a channel for the tool's output, and then its files, for which the arguments have {0} and {1}."""

    tool: Tool
    arguments: list[str]


class StartProgram(Struct, tag=True):
    """Comes with the program's channel, and the program."""


class Reap(Struct, tag=True):
    pid: int
    report: bool = False  # The judge awaits an Exit.


class Exit(Struct):
    code: int  # negative for a signal
    cpu_seconds: float
