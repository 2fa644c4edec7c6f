"""One side's table of what has crossed. The judge and the sandbox each add a way to send, and what they allow."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from graders.wire.limits import LimitReached
from graders.wire.messages import Packed
from graders.wire.objects.containers import Containers
from graders.wire.objects.packing import Packer
from graders.wire.objects.stand_ins import SPECIALS, is_dunder
from graders.wire.objects.unpacking import Origin, Unpacker
from graders.wire.values import PackingAllowance

Letter = tuple[Any, ...]  # ("ask", operation, *arguments), ("returned", value), ("raised", error) or ("lent", *objects)
Keywords = tuple[tuple[str, Any], ...]


class Busy(Exception):
    """A stand-in was used at a moment when nothing can be sent."""


class Halt(BaseException):
    """Unwinds the author's code when the run cannot go on. The judge's side keeps the reason."""


class Peer(ABC):
    other_module = ""  # what the mirrors give as their module
    key_cost = 0  # Keys with colliding hashes are slow, which matters only where no CPU limit applies.

    def __init__(self, first_container: int) -> None:
        self.containers = Containers(first_container)
        self.lent: list[Any] = []  # this side's objects, by number
        self.lent_numbers: dict[int, int] = {}  # by id
        self.handed: set[int] = set()  # The ids of those lent to be used. A class may only have been described.
        self.stand_ins: dict[int, Any] = {}  # by the other side's number
        self.stand_in_numbers: dict[int, int] = {}  # by id
        self.mirrors: dict[int, type] = {}
        self.origins: dict[int, Origin] = {}  # by the id of an exception
        self.key_hashes: dict[int, int] = {}  # by id, for the message that is being unpacked
        self.is_busy = False
        self._kept: list[object] = []  # An id stands for one object only while that object lives.

    @abstractmethod
    def converse(self, request: Letter) -> Letter:
        """Send a request, answer whatever the other side asks meanwhile, and return its reply."""

    @abstractmethod
    def error_details(self, error: BaseException, has_room: bool) -> dict[str, Any]:
        """The attributes that cross with an exception."""

    def ask(self, operation: str, *arguments: Any) -> Any:
        if self.is_busy:
            raise Busy
        kind, value = self.converse(("ask", operation, *arguments))
        if kind == "raised":
            raise value
        return value

    def special(self, target: Any, mirror: type, name: str, args: tuple[Any, ...], keywords: Keywords) -> Any:
        if self.is_busy and name == "__hash__":
            return self.key_hashes.get(id(target), 0)
        if self.is_busy and name == "__eq__":  # Two keys of one dict differ, or the other side would have one.
            return target is args[0]
        if self.is_busy and name == "__repr__":
            return f"<{type(target).__name__}>"
        return self.ask("special", target, mirror, name, args, keywords)

    async def awaited(self, target: Any) -> Any:
        return self.ask("await", target)

    def members(self, kind: type) -> Iterable[str]:
        """The names that the other side's mirror of this class gets."""
        named = ((name, member) for name, member in vars(kind).items() if type(name) is str and member is not None)
        return [name for name, _ in named if name in SPECIALS or not is_dunder(name)]

    def same_class(self, module: str, name: str) -> type | None:
        """This side's own copy of a library's class, if it should be used in place of a mirror."""
        if (module, name) in _UNNAMED:
            return _UNNAMED[module, name]
        found = vars(sys.modules[module]).get(name) if type(sys.modules.get(module)) is type(sys) else None
        return found if issubclass(type(found), type) and id(found) not in self.stand_in_numbers else None

    def relate(self, mirror: type, module: str, name: str) -> None:  # noqa: B027 - only a tester has any use for it
        """A class of the other side's has been given this mirror."""

    def may_use(self, lent: object) -> bool:
        """Whether the other side may do more with this than know that it is there."""
        return True

    def is_stand_in(self, value: object) -> bool:
        return id(value) in self.stand_in_numbers

    def lend(self, value: object) -> int:
        if id(value) not in self.lent_numbers:
            self.lent_numbers[id(value)] = len(self.lent)
            self.lent.append(value)
        return self.lent_numbers[id(value)]

    def adopt(self, number: int, stand_in: Any) -> Any:
        self.stand_ins[number], self.stand_in_numbers[id(stand_in)] = stand_in, number
        self._kept.append(stand_in)
        return stand_in

    def token_for(self, number: int) -> object:
        """Something that crosses as the other side's object of this number, and does nothing else."""
        return self.adopt(number, object())

    def pack(self, letter: Letter) -> Packed:
        try:
            return Packer(self).message(letter)
        except RecursionError:
            raise LimitReached("result") from None

    def unpack(self, packed: Packed) -> tuple[Letter, PackingAllowance]:
        """Also says what is left of one message's allowance."""
        unpacker, self.is_busy = Unpacker(self), True
        try:
            letter = unpacker.message(packed)
        finally:
            self.is_busy, self.key_hashes = False, {}
        match letter if type(letter) is tuple and letter and type(letter[0]) is str else None:
            case ("ask", operation, *_) if type(operation) is str:
                return letter, unpacker.allowance
            case ("raised", error) if issubclass(type(error), BaseException):
                return letter, unpacker.allowance
            case ("returned", _) | ("lent", *_):
                return letter, unpacker.allowance
        raise LimitReached("garbage")


_UNNAMED = {("builtins", kind.__name__): kind for kind in (type(None), type(sys))}
