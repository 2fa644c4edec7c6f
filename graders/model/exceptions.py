"""An exception from the learner's code, as a verdict keeps it."""

from typing import Literal

from msgspec import Struct


class Frame(Struct, frozen=True):
    line: int
    function: str
    code: str


class LearnerException(Struct, frozen=True, omit_defaults=True):
    name: str
    text: str = ""
    # "character": a syntax error at a character that Python never accepts. "denied": the sandbox refused something.
    # "fence": a syntax error in a file that has Markdown's three backticks. "input": it reads from the keyboard.
    # "returned" and "panic" are Go's.
    kind: Literal[
        "syntax", "tabs", "character", "fence", "module", "input", "debugger", "denied", "returned", "panic", "other"
    ] = "other"
    subject: str = ""  # Python's reason for a syntax error, the character, or the missing module
    line: int | None = None
    frames: tuple[Frame, ...] = ()  # the learner's own, outermost first
    libraries: tuple[str, ...] = ()  # with a missing module: those that the exercise offers besides the usual ones
