"""What one side does to its own object when a stand-in asks. The judge first decides whether to allow it."""

import copy
import dataclasses
from collections.abc import Callable
from typing import Any

from graders.wire.objects.peer import Keywords
from graders.wire.objects.stand_ins import is_dunder


def member(target: Any, kind: type | None, name: str, owner: type | None = None) -> Any:
    """As `super()` finds it, from `kind` upwards. Without a `kind`, as Python finds a special method."""
    for base in (kind or type(target)).__mro__:
        if name in vars(base):
            found = vars(base)[name]
            binds = hasattr(type(found), "__get__")
            return type(found).__get__(found, target, owner or type(target)) if binds else found
    raise AttributeError(name)


def special(target: Any, kind: type | None, name: str, args: tuple[Any, ...], keywords: Keywords) -> Any:
    return member(target, kind, name)(*args, **dict(keywords))


def own_attributes(target: Any) -> tuple[tuple[str, Any], ...]:
    return tuple((name, value) for name, value in target.__dict__.items() if not is_dunder(name))


def field_names(target: Any) -> tuple[str, ...]:
    if not dataclasses.is_dataclass(target):
        raise AttributeError("__dataclass_fields__")
    return tuple(field.name for field in dataclasses.fields(target))


def await_here(awaitable: Any) -> Any:
    """Run it to its end without an event loop, which works if it only awaits the other side."""
    steps = awaitable.__await__()
    try:
        while steps.send(None) is None:
            pass
    except StopIteration as end:
        return end.value
    raise RuntimeError("a coroutine that crossed the sandbox's edge cannot wait for another task")


OPERATIONS: dict[str, Callable[..., Any]] = {
    "call": lambda target, args, keywords: target(*args, **dict(keywords)),
    "get": getattr,
    "set": setattr,
    "delete": delattr,
    "dir": lambda target: tuple(dir(target)),
    "vars": own_attributes,
    "fields": field_names,
    "member": member,
    "special": special,
    "copy": lambda target, is_deep: copy.deepcopy(target) if is_deep else copy.copy(target),
    "await": await_here,
}
