"""Lets a test ask what kind of thing a stand-in is: a function, a generator, a file, an enum or an abstract class.

These kinds cannot be among a mirror's ancestors. They change classes of the standard library, so only a tester does it.
"""

import enum
import io
import sys
import types
from abc import ABCMeta
from typing import Any

_CLAIMED = {
    (kind.__module__, kind.__name__): kind
    for kind in (types.FunctionType, types.GeneratorType, types.AsyncGeneratorType, io.BytesIO, io.StringIO)
}
_FILES = {f"_{kind.__name__}": kind for kind in (io.IOBase, io.RawIOBase, io.BufferedIOBase, io.TextIOBase)}
_enums: dict[type, type] = {}  # the mirror of each class in `enum`


def relate(mirror: type, module: str, name: str) -> None:
    if (module, name) in _CLAIMED:
        type.__setattr__(mirror, "__claims__", _CLAIMED[module, name])
    elif module == "_io" and name in _FILES:
        _FILES[name].register(mirror)
    elif module in ("abc", "collections.abc", "enum"):
        kind = vars(sys.modules[module]).get(name)
        if isinstance(kind, ABCMeta):
            kind.register(mirror)
        elif isinstance(kind, enum.EnumType):
            _enums[kind] = mirror


def _is_subclass(kind: type, other: Any) -> bool:
    return any(type.__subclasscheck__(each, other) for each in (kind, _enums.get(kind, kind)))


def adjust_enums() -> None:
    type.__setattr__(enum.EnumType, "__subclasscheck__", _is_subclass)
    type.__setattr__(
        enum.EnumType,
        "__instancecheck__",
        lambda kind, value: type.__instancecheck__(kind, value) or _is_subclass(kind, type(value)),
    )
