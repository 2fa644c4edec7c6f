"""Python values as plain data, so that they cross the sandbox's edge without pickle."""

import io
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from graders.model.text import encodable
from graders.wire.limits import RESULT_BYTES, RESULT_DEPTH, RESULT_SCALARS, RESULT_VALUES, LimitReached
from graders.wire.messages import Packed

SEQUENCES: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
TEXTS = (str, bytes, bytearray)
SCALARS = (type(None), bool, int, float, str, bytes)
# Colliding hashes make a set or dict quadratic, so their keys use up the allowance faster.
KEY_COST = 10
LONG_LIST = 100
LONGEST_INTEGER_BITS = 14_000  # Python refuses to print much more


class Handle:
    """An argument that the sandbox replaces with a live object, such as a threading.Event."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


class Instance:
    """A snapshot of an object that is not plain data. Its public attributes read as they did on the original."""

    def __init__(self, types: tuple[str, ...], text: str, fields: dict[str, Any]) -> None:
        self.types, self.text, self.fields = types, text, fields

    def is_a(self, class_name: str) -> bool:
        return class_name in self.types

    def __getattr__(self, name: str) -> Any:
        try:
            return vars(self)["fields"][name]
        except KeyError:
            raise AttributeError(f"the learner's object has no attribute {name!r}") from None

    def __repr__(self) -> str:
        return self.text


class Live(NamedTuple):
    """An object that also crosses in a Parcel, at this index, so that it can be used and not only looked at."""

    position: int
    snapshot: Instance | None = None


class PackingAllowance:
    """Bounds the work of packing or unpacking one value."""

    def __init__(self) -> None:
        self.values, self.size, self.scalars = RESULT_VALUES, RESULT_BYTES, RESULT_SCALARS

    def spend(self, depth: int, values: int = 1, size: int = 0) -> None:
        self.values -= values
        self.size -= size
        if self.values < 0 or self.size < 0 or depth > RESULT_DEPTH:
            raise LimitReached("result")

    def spend_on_scalars(self, items: list[Any]) -> bool:
        """Says whether this is a long list of numbers and strings, whose packed form is the list itself."""
        if len(items) < LONG_LIST or not set(map(type, items)) <= {int, float, bool, str}:
            return False
        if max(map(abs, (item for item in items if type(item) is int)), default=0) >= 2**63:
            return False
        text = "".join([item for item in items if type(item) is str])
        if encodable(text) != text:
            return False
        self.scalars -= len(items)
        self.size -= len(text)
        if self.scalars < 0 or self.size < 0:
            raise LimitReached("result")
        return True


def _refuse(value: object) -> Instance:
    raise TypeError(f"{type(value).__name__} is not plain data")


def pack(value: object, snapshot: Callable[[Any], Instance | Live] = _refuse) -> Packed:
    allowance = PackingAllowance()

    def convert(value: Any, depth: int) -> Packed:
        allowance.spend(depth, size=len(value) if isinstance(value, TEXTS) else 0)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return encodable(value)
        if isinstance(value, int):
            return int(value) if value.bit_length() < 64 else ["int", hex(value)]
        if isinstance(value, float):
            return float(value)
        if isinstance(value, bytes | bytearray):
            return bytes(value)
        if isinstance(value, list | tuple | deque):
            return ["tuple" if isinstance(value, tuple) else "list", *[convert(item, depth + 1) for item in value]]
        if isinstance(value, Mapping):
            return ["dict", *(convert(part, depth + 1) for item in value.items() for part in item)]
        if isinstance(value, set | frozenset):
            tag = "set" if isinstance(value, set) else "frozenset"
            return [tag, *(convert(item, depth + 1) for item in value)]
        if isinstance(value, Handle):
            return ["handle", value.name]
        if isinstance(value, io.BytesIO) and not value.closed:
            return ["file", convert(value.getvalue(), depth), value.tell()]
        instance = value if isinstance(value, Instance) else snapshot(value)
        if isinstance(instance, Live):
            return ["live", instance.position, convert(instance.snapshot, depth)]
        return ["object", *(convert(part, depth + 1) for part in (instance.types, instance.text, instance.fields))]

    return convert(value, 0)


def unpack(
    packed: Packed, resolve: Callable[[str], object] = Handle, revive: Callable[[Live], object] | None = None
) -> Any:
    """The reverse of pack. It trusts nothing about its input."""
    allowance = PackingAllowance()

    def convert(packed: Packed, depth: int) -> Any:
        allowance.spend(depth, size=len(packed) if isinstance(packed, TEXTS) else 0)
        if isinstance(packed, SCALARS):
            return packed
        match packed:
            case ["dict", *parts]:
                allowance.spend(depth, values=KEY_COST * len(parts) // 2)
                items = [convert(part, depth + 1) for part in parts]
                return dict(zip(items[::2], items[1::2], strict=True))
            case [str(tag), *items] if tag in SEQUENCES:
                allowance.spend(depth, values=KEY_COST * len(items) if tag.endswith("set") else 0)
                return SEQUENCES[tag]([convert(item, depth + 1) for item in items])
            case ["int", str(digits)]:
                allowance.spend(depth, size=len(digits) if len(digits) * 4 < LONGEST_INTEGER_BITS else RESULT_BYTES + 1)
                return int(digits, 16)
            case ["handle", str(name)]:
                return resolve(name)
            case ["live", int(position), inner] if revive:
                return revive(Live(position, convert(inner, depth + 1)))
            case ["file", bytes(content), int(position)]:
                file = io.BytesIO(content)
                file.seek(position)
                return file
            case ["object", *parts]:
                match [convert(part, depth + 1) for part in parts]:
                    case [tuple(types), str(text), dict(fields)] if types and all(isinstance(t, str) for t in types):
                        return Instance(types, text, fields)
        raise LimitReached("garbage")

    try:
        return convert(packed, 0)
    except (TypeError, ValueError, OverflowError, IndexError):
        raise LimitReached("garbage") from None
