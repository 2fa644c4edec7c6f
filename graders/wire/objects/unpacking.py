"""Unpacks one message. It trusts nothing about its input, and runs none of the other side's code."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import convert

from graders.wire import values
from graders.wire.limits import LimitReached
from graders.wire.messages import Packed
from graders.wire.objects import containers, copies
from graders.wire.objects.packing import CONSTANTS, MOST_FRAMES
from graders.wire.objects.stand_ins import is_built_in_base, make_mirror, make_stand_in

if TYPE_CHECKING:
    from graders.wire.objects.peer import Peer

CLASS_COST = 50  # in values, since a class takes far more memory than a number does
DIGIT_COST = 10  # in bytes, since dividing long integers takes quadratic time
_SCALARS = frozenset(values.SCALARS)


class Origin(NamedTuple):
    """What the other side said of an exception when it first crossed."""

    text: str
    frames: list[tuple[int | None, str]]
    fields: dict[str, Any]


class Unpacker:
    def __init__(self, peer: "Peer") -> None:
        self.peer, self.allowance = peer, values.PackingAllowance()

    def message(self, packed: Packed) -> Any:
        shared = self.peer.containers
        try:
            changes, unused, message = packed
            for number, items in changes:
                self._fill(shared.entries[number], items, 0)
            for number in unused:
                shared.forget(number)
            return self.value(message, 0)
        except LimitReached:
            raise
        except Exception:  # Each constructor has its own way to refuse its arguments.
            raise LimitReached("garbage") from None

    def value(self, packed: Packed, depth: int) -> Any:
        kind, peer = type(packed), self.peer
        self.allowance.spend(depth, size=len(packed) if kind is str or kind is bytes else 0)
        if kind in _SCALARS:
            return packed
        match packed:
            case ["tuple", *items]:
                return tuple([self.value(item, depth + 1) for item in items])
            case ["yours", int(number)]:
                return peer.lent[number] if peer.may_use(peer.lent[number]) else None
            case ["mine", int(number)]:
                return peer.stand_ins[number]
            case ["shared", int(number)]:
                return peer.containers.entries[number].container
            case ["container", int(number), str(name), list(settings), list(items)]:
                container = containers.KINDS[name](*self._settings(name, settings, depth))
                self._fill(peer.containers.entries[peer.containers.add(container, number)], items, depth)
                return container
            case ["object", int(number), described, base]:
                mirror = peer.mirrors[self._class(described, depth + 1)]
                return peer.adopt(number, make_stand_in(mirror, self.value(base, depth + 1)))
            case ["class", *_]:
                return peer.stand_ins[self._class(packed, depth)]
            case ["error", int(number), described, args, details, str(text), list(frames)]:
                return self._error(number, described, args, details, text, frames, depth)
            case ["key", int(digest), key]:
                peer.key_hashes[id(stand_in := self.value(key, depth + 1))] = digest
                return stand_in
            case ["frozenset", *items]:
                self.allowance.spend(depth, values=peer.key_cost * len(items))
                return frozenset([self.value(item, depth + 1) for item in items])
            case ["copy", str(name), *parts]:
                return copies.build(name, [self.value(part, depth + 1) for part in parts])
            case ["int", str(digits)]:
                self.allowance.spend(depth, size=DIGIT_COST * len(digits))
                return int(digits, 16)
            case ["constant", str(name)]:
                return CONSTANTS[name]
            case ["coroutine", int(number)]:
                return peer.adopt(number, peer.awaited(peer.token_for(number)))
        raise LimitReached("garbage")

    def _settings(self, name: str, settings: list[Packed], depth: int) -> list[Any]:
        match name, [self.value(setting, depth + 1) for setting in settings]:
            case ("deque", [(), _] as valid) | ("defaultdict", [_] as valid) | (_, [] as valid):
                return valid
        raise LimitReached("garbage")

    def _fill(self, entry: containers.ContainerEntry, items: list[Packed], depth: int) -> None:
        keys = containers.key_count(entry.container, len(items))
        self.allowance.spend(depth, values=self.peer.key_cost * keys)
        is_unpacked = self.allowance.spend_on_scalars(items)
        entry.fill(items if is_unpacked else [self.value(item, depth + 1) for item in items])

    def _class(self, packed: Packed, depth: int) -> int:
        """The number of one of the other side's classes, which now has a mirror."""
        peer = self.peer
        match packed:
            case ["mine", int(number)]:
                return number
            case ["class", int(number), str(module), str(name), list(bases), list(members), list(traits)]:
                self.allowance.spend(depth, CLASS_COST + len(members), len(name) + sum(map(len, members)))
                parents = tuple(self._base(self._class(base, depth + 1)) for base in bases)
                same = peer.same_class(module, name)
                if same and is_built_in_base(same):
                    parents, members, traits = (same,), [], []
                claims = same if same and not is_built_in_base(same) else None
                mirror = peer.mirrors[number] = make_mirror(peer, name, parents, members, traits, claims)
                peer.adopt(number, mirror)
                peer.stand_ins[number] = same or mirror
                peer.relate(mirror, module, name)
                return number
        raise LimitReached("garbage")

    def _base(self, number: int) -> type:
        kind: type = self.peer.stand_ins[number]
        return kind if is_built_in_base(kind) and kind is not object else self.peer.mirrors[number]

    def _error(
        self, number: int, described: Packed, args: Packed, details: Packed, text: str, frames: list[Any], depth: int
    ) -> BaseException:
        kind = self.peer.stand_ins[self._class(described, depth + 1)]
        if not issubclass(kind, BaseException) or type(args := self.value(args, depth + 1)) is not tuple:
            raise LimitReached("garbage")
        error: BaseException = self.peer.adopt(number, kind.__new__(kind, *args))
        built_in: Any = next(base for base in kind.__mro__ if base.__module__ == "builtins")
        with suppress(TypeError, ValueError):  # This sets such fields as the value of a StopIteration.
            built_in.__init__(error, *args)
        fields = {**dict(self.value(details, depth + 1)), "args": args}
        for name, value in fields.items():
            if name == "__cause__" or not (name.startswith("_") or callable(getattr(BaseException, name, None))):
                with suppress(Exception):  # A field may be read-only.
                    object.__setattr__(error, name, value)
        places = convert(frames[-MOST_FRAMES:], list[tuple[int | None, str]])
        self.allowance.spend(depth, size=len(text) + sum(len(function) for _, function in places))
        self.peer.origins[id(error)] = Origin(text, places, fields)
        return error
