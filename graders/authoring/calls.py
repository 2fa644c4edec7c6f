"""How a check uses the learner's code: which calls it makes, and what happens around them."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from msgspec import Struct

from graders import arguments
from graders.wire.messages import Target
from graders.wire.values import Handle

CANCEL = Handle("cancel")  # arrives as a threading.Event, which cancel() sets
DB = Handle("db")  # arrives as a connection to the check's database
STORE = Handle("store")  # arrives as a client of the key-value store


class SharedList(list[Any]):
    """An argument that stays one object from call to call, so a call sees what an earlier one did to it."""


class Invocation(Struct, frozen=True):
    kind: Target
    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class Pause(Struct, frozen=True):
    seconds: float


class Cancellation(Struct, frozen=True):
    pass


class ClockJump(Struct, frozen=True):
    seconds: float


class Outsider(Struct, frozen=True):
    name: str
    sql: str
    values: tuple[Any, ...]
    seconds: float = 0


class Together(Struct, frozen=True):
    lanes: "tuple[Plan, ...]"


Move: TypeAlias = Invocation | Pause | Cancellation | ClockJump | Outsider | Together
Plan: TypeAlias = "Move | Sequence[Plan]"


def call(*args: Any, **kwargs: Any) -> Invocation:
    """Call the entry point."""
    return Invocation("entry", "", args, kwargs)


def method(name: str, /, *args: Any, **kwargs: Any) -> Invocation:
    """Call a method of the object that the entry point last returned."""
    arguments.text("the method's name", name)
    return Invocation("method", name, args, kwargs)


def function(name: str, /, *args: Any, **kwargs: Any) -> Invocation:
    """Call another function of the learner's file."""
    arguments.text("the function's name", name)
    return Invocation("function", name, args, kwargs)


def shared(items: Iterable[Any]) -> SharedList:
    """A list to pass by position. All calls in a process that are given these items get the same list object."""
    return SharedList(items)


def pause(seconds: float) -> Pause:
    arguments.seconds("seconds", seconds)
    return Pause(seconds)


def cancel() -> Cancellation:
    """Set the CANCEL event if a call was given one, and otherwise cancel the running `async def` calls."""
    return Cancellation()


def clock_jump(seconds: float) -> ClockJump:
    """Move the wall clock, and leave the monotonic one alone."""
    arguments.seconds("seconds", seconds, signed=True)
    return ClockJump(seconds)


def outsider(name: str, sql: str, /, *values: Any, seconds: float = 0) -> Outsider:
    """Between two calls, another program runs and commits one statement. It is recorded as a call of `name`, which
    returns how many rows it changed, or None if the database refused it. It stays connected for `seconds`, and
    so keeps the lock that a BEGIN IMMEDIATE took."""
    arguments.seconds("seconds", seconds)
    return Outsider(name, sql, values, seconds)


def together(*lanes: Plan) -> Together:
    """Start each move or list of moves at once, and go on when all have ended."""
    return Together(lanes)
