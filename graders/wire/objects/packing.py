"""Packs one message: values as copies, containers with their changes, and any other object as a number."""

import traceback
from collections.abc import Callable
from contextlib import suppress
from enum import EnumType
from types import CoroutineType, FunctionType, TracebackType
from typing import TYPE_CHECKING, Any

from graders.model.text import encodable
from graders.protocol import FILENAME
from graders.wire import values
from graders.wire.messages import Packed
from graders.wire.objects import containers, copies
from graders.wire.objects.stand_ins import VALUE_BASES

if TYPE_CHECKING:
    from graders.wire.objects.peer import Peer

CONSTANTS = {"Ellipsis": Ellipsis, "NotImplemented": NotImplemented}
LONGEST_TEXT, MOST_FRAMES, MOST_CAUSES = 2000, 12, 8
BUILT_IN_ERROR_FIELDS = ("errno", "strerror", "filename", "name", "msg", "lineno", "offset", "code")
_AS_BASE: dict[type, Callable[[Any], Any]] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    bytes: lambda value: bytes.__getitem__(value, slice(None)),
    tuple: lambda value: tuple(tuple.__iter__(value)),
    frozenset: lambda value: frozenset(frozenset.__iter__(value)),
}


def base_value(value: object) -> Any:
    """Of an instance of a subclass of int, str, tuple and so on, the value without the subclass. Otherwise None."""
    return next((_AS_BASE[base](value) for base in VALUE_BASES if issubclass(type(value), base)), None)


def learners_frames(error: BaseException) -> list[tuple[int | None, str]]:
    """The first and the last lines and functions of the learner's file on the way to an exception."""
    frames: list[tuple[int | None, str]] = [
        (line, encodable(frame.f_code.co_name))
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == FILENAME
    ]
    del frames[1 : 1 - MOST_FRAMES]
    return frames


class Packer:
    def __init__(self, peer: "Peer") -> None:
        self.peer, self.allowance = peer, values.PackingAllowance()

    def message(self, message: tuple[Any, ...]) -> Packed:
        shared = self.peer.containers
        changes = [[number, self._contents(number, 0)] for number in shared.changed()]
        return [changes, shared.forget_unused(), self.value(message, 0)]

    def value(self, value: Any, depth: int, is_key: bool = False) -> Packed:
        kind, peer = type(value), self.peer
        self.allowance.spend(depth, size=len(value) if kind is str or kind is bytes else 0)
        if value is None or kind is bool or kind is float or kind is bytes:
            return value
        if kind is str:
            return encodable(value)
        if kind is int:
            return value if value.bit_length() < 64 else values.pack(value)
        if kind is tuple or kind is frozenset:
            return [kind.__name__, *[self.value(item, depth + 1, is_key or kind is frozenset) for item in value]]
        if id(value) in peer.stand_in_numbers:
            return ["yours", peer.stand_in_numbers[id(value)]]
        if containers.KINDS.get(kind.__name__) is kind:
            return self._container(value, depth)
        if kind is TracebackType:
            return None
        if value is Ellipsis or value is NotImplemented:
            return ["constant", repr(value)]
        if copies.is_copied(value):
            name = copies.name_of(kind)
            return ["copy", name, *[self.value(part, depth + 1) for part in copies.RECIPES[name].parts(value)]]
        packed = self._object(value, depth)
        peer.handed.add(id(value))
        # The other side must put a key into its dict before it can ask anything about it.
        return ["key", hash(value), packed] if is_key else packed

    def _container(self, container: Any, depth: int) -> Packed:
        shared = self.peer.containers
        if id(container) in shared.numbers:
            return ["shared", shared.numbers[id(container)]]
        settings = [self.value(setting, depth + 1) for setting in containers.settings(container)]
        number = shared.add(container)
        return ["container", number, type(container).__name__, settings, self._contents(number, depth)]

    def _contents(self, number: int, depth: int) -> list[Packed]:
        entry = self.peer.containers.entries[number]
        if self.allowance.spend_on_scalars(entry.known):
            return entry.known
        keys = containers.key_count(entry.container, len(entry.known))
        return [self.value(item, depth + 1, index < keys) for index, item in enumerate(entry.known)]

    def _object(self, value: Any, depth: int) -> Packed:
        peer, kind = self.peer, type(value)
        if issubclass(kind, type):
            return self._class(value)
        if id(value) in peer.lent_numbers:
            return ["mine", peer.lent_numbers[id(value)]]
        if kind is CoroutineType:
            return ["coroutine", peer.lend(value)]
        if issubclass(kind, BaseException):
            return self._error(value, depth)
        described, base = self._class(kind), self.value(base_value(value), depth + 1)
        return ["object", peer.lend(value), described, base]

    def _class(self, kind: type) -> Packed:
        peer = self.peer
        if id(kind) in peer.stand_in_numbers:
            return ["yours", peer.stand_in_numbers[id(kind)]]
        if id(kind) in peer.lent_numbers:
            return ["mine", peer.lent_numbers[id(kind)]]
        bases = [self._class(base) for base in kind.__bases__]
        traits = {
            "unhashable": vars(kind).get("__hash__", True) is None,
            "function": kind is FunctionType,
            "enum": isinstance(kind, EnumType),
        }
        members = [encodable(name) for name in peer.members(kind)]
        names = encodable(str(kind.__module__)), encodable(kind.__name__)
        return ["class", peer.lend(kind), *names, bases, members, [name for name in traits if traits[name]]]

    def _error(self, error: BaseException, depth: int) -> Packed:
        peer, text = self.peer, ""
        with suppress(Exception):
            text = encodable(str(error)[:LONGEST_TEXT])
        fields = {name: value for name in BUILT_IN_ERROR_FIELDS if (value := _built_in_field(error, name)) is not None}
        details = tuple((fields | peer.error_details(error, has_room=depth < MOST_CAUSES * 3)).items())
        described, args = self._class(type(error)), self.value(tuple(error.args), depth + 1)
        # The number comes before the details, which may hold the error itself.
        return [
            "error",
            peer.lend(error),
            described,
            args,
            self.value(details, depth + 1),
            text,
            learners_frames(error),
        ]


def _built_in_field(error: BaseException, name: str) -> object:
    owner = next((base for base in type(error).__mro__ if name in vars(base)), None)
    return getattr(error, name, None) if owner and owner.__module__ == "builtins" else None
