"""One line of a story. The browser draws a row for it, so that the picture and its text equivalent always agree."""

from typing import Literal

from msgspec import Struct

Kind = Literal["call", "attempt", "wait", "step", "print", "mark", "end", "broke", "fold"]


class Line(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    at: float
    text: str
    lane: str = ""
    index: int | None = None  # into the timeline's calls, attempts, steps, prints or marks, as `kind` says
    wait: float = 0.0  # after an attempt
    printed: str = ""  # for a print: the output alone
    attempts: tuple[int, ...] = ()  # those that a fold stands for
