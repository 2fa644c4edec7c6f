"""What the judge asks of the template, and how a new child answers."""

import struct
from enum import IntEnum

from msgspec import Struct

ORDER = struct.Struct("!BI")  # an Order, and a pid for REAP


class Order(IntEnum):
    PYTHON = 1
    SQL = 2
    REAP = 3


class Hello(Struct):
    """Sent before the child has any learner code, so it can be trusted."""

    pid: int
    problem: str  # why it could not be confined
    broken_library: tuple[str, str] | None = None  # one of the exercise's, and what importing it raised
