"""What the learner's code may do to an object of the author's. This list is all: anything else is refused.

Any object can be called, iterated and entered. Only the author's own classes, mocks and a few classes that hold nothing
of the interpreter show their public attributes. No object shows a private one, so none leads to globals or frames.
"""

import dataclasses
from collections.abc import Callable
from types import GeneratorType, SimpleNamespace
from typing import Any

from graders.wire.objects.copies import name_of
from graders.wire.objects.operations import OPERATIONS, own_attributes, special
from graders.wire.objects.peer import Keywords
from graders.wire.objects.stand_ins import NAMES, PROTOCOLS, SPECIALS, is_built_in_base

_MOCK = "unittest.NonCallableMock"
_OPEN = {
    _MOCK,
    "_io._IOBase",
    "types.SimpleNamespace",
    "queue.Queue",
    "threading.Event",
    "random.Random",
    "re.Pattern",
    "re.Match",
}
_MIXINS = {"abc.ABC", "typing.Generic", "enum.Enum"}
_OPEN_SPECIALS = SPECIALS - {"__init__"}


class Refused(Exception):
    """Its argument is the attribute's name."""


class RefusedWrite(Refused):
    pass


def _ancestry(kind: type) -> set[str]:
    return set(map(name_of, kind.__mro__))


class Access:
    def __init__(self, is_authors: Callable[[type], bool]) -> None:
        self.is_authors = is_authors

    def is_open(self, kind: type) -> bool:
        ancestry = _ancestry(kind)
        return "unittest.TestCase" not in ancestry and (self.is_authors(kind) or not _OPEN.isdisjoint(ancestry))

    def is_harmless_class(self, kind: type) -> bool:
        """Calling it runs only the author's own code."""
        return self.is_authors(kind) and all(
            self.is_authors(base) or is_built_in_base(base) or name_of(base) in _MIXINS for base in kind.__mro__
        )

    def specials(self, kind: type) -> frozenset[str]:
        return _OPEN_SPECIALS if self.is_open(kind) else PROTOCOLS

    def perform(self, operation: str, target: Any, *arguments: Any) -> Any:
        match operation, arguments:
            case ("call", _) | ("await", _):
                return OPERATIONS[operation](target, *arguments)
            case "special", (_, name, args, keywords):
                return self._special(target, name, args, keywords)
            case "get", (name,) if type(name) is str:
                if not self._may_read(target, name):
                    raise Refused(name)
                return getattr(target, name)
            case ("set", (name, _)) | ("delete", (name,)) if type(name) is str:
                if not (self._may_read(target, name) and _is_field(target, name)):
                    raise RefusedWrite(name)
                return OPERATIONS[operation](target, *arguments)
            case "vars", ():
                return self.public_attributes(target)
            case "dir", ():
                return tuple(name for name in dir(target) if self._may_read(target, name))
            case ("fields", ()) | ("copy", (_,)) if self.is_open(type(target)):
                return OPERATIONS[operation](target, *arguments)
            case "copy", _:
                return target  # The copy is the object itself, as when Python copies a function.
        raise Refused(operation)

    def public_attributes(self, target: Any) -> Keywords:
        attributes = own_attributes(target) if hasattr(target, "__dict__") else ()
        return tuple((name, value) for name, value in attributes if self._may_read(target, name))

    def _special(self, target: Any, name: str, args: tuple[Any, ...], keywords: Keywords) -> Any:
        if type(name) is not str or name not in self.specials(type(target)):
            raise Refused(name)
        return special(target, None, name, args, keywords)

    def _may_read(self, target: Any, name: str) -> bool:
        kind = type(target)
        if name in PROTOCOLS:
            return self.is_open(kind) and not issubclass(kind, type)
        if name.startswith("_"):
            is_tuple_method = name in ("_asdict", "_replace", "_fields") and issubclass(kind, tuple)
            return (name in NAMES and callable(target)) or (is_tuple_method and self.is_open(kind))
        if kind is GeneratorType:
            return name in ("send", "throw", "close")
        if issubclass(kind, type):  # Its metaclass's methods, such as `mro`, lead to other classes.
            return self.is_authors(target) and self.is_open(target) and not hasattr(kind, name)
        if _MOCK in _ancestry(kind):  # What a mock has recorded, and what it will answer, belong to the test.
            return name != "method_calls" and not any(name in vars(base) for base in kind.__mro__[1:])
        return self.is_open(kind)


def _is_field(target: Any, name: str) -> bool:
    """Only a record can be changed. Otherwise code could set `was_closed` on a fake, and never close it."""
    if dataclasses.is_dataclass(type(target)):
        return name in {field.name for field in dataclasses.fields(target)}
    return type(target) is SimpleNamespace
