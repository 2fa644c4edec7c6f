"""Stand-ins: objects and classes that ask the other side for every operation on them.

A stand-in's class mirrors the real class, with its name, its ancestry and its special methods. So `isinstance`,
`except`, `callable` and `super()` give the answers that they would give in one process.
"""

from collections.abc import Generator
from functools import partial
from types import MethodType, ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graders.wire.objects.peer import Peer


def _dunders(names: str, prefixes: tuple[str, ...] = ("",)) -> frozenset[str]:
    return frozenset(f"__{prefix}{name}__" for name in names.split() for prefix in prefixes)


# The special methods through which functions, iterators, containers and context managers are used.
PROTOCOLS = _dunders("call iter next reversed len contains getitem bool enter exit await aiter anext aenter aexit")
COMPARISONS = _dunders("eq ne lt le gt ge")
SPECIALS = (
    PROTOCOLS
    | COMPARISONS
    | _dunders("init hash str repr format bytes int float complex index round trunc floor ceil abs neg pos invert")
    | _dunders("setitem delitem get set delete set_name")
    | _dunders("add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor", ("", "r", "i"))
)
ERROR_SPECIALS = _dunders("init str repr")  # Test frameworks compare exceptions, and take their truth.
NAMES = _dunders("name qualname doc")
_FORWARDED = NAMES | _dunders("members annotations wrapped version slots code defaults kwdefaults abstractmethods")
_ERROR_METHODS = {"with_traceback", "add_note"}
# If an object's class derives from one of these, so does its stand-in's, and the two hold the same value.
VALUE_BASES = (int, float, str, bytes, tuple, frozenset)


def is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _peer(target: Any) -> "Peer":
    peer: Peer = type.__getattribute__(target if issubclass(type(target), type) else type(target), "__peer__")
    return peer


def _local(target: Any) -> Any:
    return type if issubclass(type(target), type) else object


def _get(target: Any, name: str) -> Any:
    peer, local = _peer(target), _local(target)
    if name == "__class__":
        return getattr(type(target), "__claims__", None) or type(target)
    if name == "__dict__" and not peer.is_busy:
        own = local.__getattribute__(target, name)
        return {key: own[key] for key in own if is_dunder(key)} | dict(peer.ask("vars", target))
    if name == "__dataclass_fields__":
        import dataclasses

        return vars(dataclasses.make_dataclass("Fields", peer.ask("fields", target)))[name]
    is_class_name = local is type and name in ("__name__", "__qualname__")
    # The real object may have such a method although its class has none, as a wrapper with `__getattr__` does.
    is_delegated = local is object and name in PROTOCOLS and not hasattr(type(target), name)
    stays_here = is_dunder(name) and (not (name in _FORWARDED or is_delegated) or is_class_name or peer.is_busy)
    if stays_here or (name in _ERROR_METHODS and issubclass(type(target), BaseException)):
        return local.__getattribute__(target, name)
    return peer.ask("get", target, name)


def _set(target: Any, name: str, value: Any) -> None:
    if is_dunder(name) and name not in SPECIALS:
        _local(target).__setattr__(target, name, value)
    else:
        _peer(target).ask("set", target, name, value)


def _call(target: Any, /, *args: Any, **kwargs: Any) -> Any:
    """A buffer that the callee may fill, as `readinto` does, crosses as a bytearray and is then copied back."""
    sent = tuple([bytearray(each) if type(each) is memoryview and not each.readonly else each for each in args])
    result = _peer(target).ask("call", target, sent, tuple(kwargs.items()))
    for given, filled in zip(args, sent, strict=True):
        if given is not filled:
            given.cast("B")[:] = filled
    return result


def _await(target: Any) -> Generator[Any, None, Any]:
    return _peer(target).awaited(target).__await__()


_COMMON = {
    "__getattribute__": _get,
    "__setattr__": _set,
    "__delattr__": lambda target, name: _peer(target).ask("delete", target, name),
    "__dir__": lambda target: _peer(target).ask("dir", target),
}
_COPYING = {
    "__copy__": lambda target: _peer(target).ask("copy", target, False),
    "__deepcopy__": lambda target, memo: _peer(target).ask("copy", target, True),
}


class Member:
    """One name in a mirror's namespace. Python looks there for special methods, and for `super().name`."""

    def __set_name__(self, mirror: type, name: str) -> None:
        self.mirror, self.name = mirror, name

    def __get__(self, target: Any, owner: type | None = None) -> Any:
        if self.name in SPECIALS:
            return self if target is None else partial(self, target)
        return _peer(self.mirror).ask("member", target, self.mirror, self.name, owner)

    def __call__(self, target: Any, /, *args: Any, **kwargs: Any) -> Any:
        return _peer(self.mirror).special(target, self.mirror, self.name, args, tuple(kwargs.items()))


def _subclass(meta: type, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> Any:
    """A class statement with a mirror among its bases. The class is made over there, and its methods run here."""
    peer = next(_peer(base) for base in bases if issubclass(type(base), Mirror))
    members = tuple((key, value) for key, value in namespace.items() if key in SPECIALS or not is_dunder(key))
    mirror = peer.ask("subclass", name, bases, members)
    if cell := namespace.get("__classcell__"):  # which `super()` reads
        cell.cell_contents = mirror
    return mirror


Mirror: Any = type("Mirror", (type,), _COMMON | {"__new__": _subclass, "__call__": _call})
EnumMirror: Any = type(
    "EnumMirror",
    (Mirror,),
    {"__bool__": lambda mirror: True}
    | {
        name: lambda mirror, *args, name=name: _peer(mirror).ask("special", mirror, None, name, args, ())
        for name in _dunders("iter reversed len contains getitem")
    },
)


def is_built_in_base(kind: type) -> bool:
    """A mirror derives from such a class itself, since Python's own code would not take a likeness of it."""
    return kind in (object, ModuleType, *VALUE_BASES) or issubclass(kind, BaseException)


def make_mirror(
    peer: "Peer", name: str, bases: tuple[type, ...], members: list[str], traits: list[str], claims: type | None
) -> type:
    specials = ERROR_SPECIALS if any(issubclass(base, BaseException) for base in bases) else SPECIALS
    namespace: dict[str, Any] = {key: Member() for key in members if key in specials or not is_dunder(key)}
    namespace |= {key: own for key, own in (("__call__", _call), ("__await__", _await)) if key in namespace}
    namespace |= _COMMON | _COPYING | {"__peer__": peer, "__module__": peer.other_module}
    if "unhashable" in traits and "__hash__" in specials:
        namespace["__hash__"] = None
    if "function" in traits:
        namespace["__get__"] = lambda function, owner, kind=None: (
            function if owner is None else MethodType(function, owner)
        )
    if bases == (object,):
        namespace["__repr__"] = lambda target: f"<{type(target).__name__} object>"
    if claims:
        namespace["__claims__"] = claims
    is_enum = "enum" in traits or any(type(base) is EnumMirror for base in bases)
    mirror: type = type.__new__(EnumMirror if is_enum else Mirror, name, bases, namespace)
    return mirror


def make_stand_in(mirror: type, value: Any) -> Any:
    base: Any = next(base for base in mirror.__mro__ if base in (*VALUE_BASES, ModuleType, object))
    if base not in VALUE_BASES:
        return base.__new__(mirror)
    if type(value) is not base:  # `bytes` would take a number as a size, and `str` would read any object's text.
        raise TypeError(base)
    return base.__new__(mirror, value)
