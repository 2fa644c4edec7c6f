"""The immutable values of the standard library that cross as copies: how each is taken apart and built again."""

import importlib
from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple

from graders.wire.limits import RESULT_VALUES

# Arithmetic on a larger Decimal can run for minutes in C, where nothing interrupts it.
LARGEST_EXPONENT = 10_000
_TIME = ("hour", "minute", "second", "microsecond")


class Recipe(NamedTuple):
    parts: Callable[[Any], tuple[Any, ...]]
    build: Callable[..., Any] = lambda kind, *parts: kind(*parts)
    is_small: Callable[[Any], bool] = lambda value: True


def name_of(kind: type) -> str:
    return f"{str(kind.__module__).partition('.')[0]}.{kind.__name__}"


def _moment(*fields: str) -> Recipe:
    def parts(moment: Any) -> tuple[Any, ...]:
        from datetime import timezone

        zone = moment.tzinfo
        if zone is not None and not is_copied(zone):
            zone = None if (offset := moment.utcoffset()) is None else timezone(offset)
        return moment.fold, *attrgetter(*fields)(moment), zone

    return Recipe(parts, lambda kind, fold, *parts: kind(*parts, fold=fold))


def _text(value: object) -> tuple[str]:
    return (str(value),)


RECIPES = {
    "builtins.complex": Recipe(attrgetter("real", "imag")),
    "builtins.range": Recipe(attrgetter("start", "stop", "step"), is_small=lambda span: not span[RESULT_VALUES:]),
    "builtins.slice": Recipe(attrgetter("start", "stop", "step")),
    "builtins.memoryview": Recipe(lambda view: (view.tobytes(),)),
    "builtins.property": Recipe(attrgetter("fget", "fset", "fdel")),
    "builtins.staticmethod": Recipe(lambda method: (method.__func__,)),
    "builtins.classmethod": Recipe(lambda method: (method.__func__,)),
    "datetime.date": Recipe(attrgetter("year", "month", "day")),
    "datetime.time": _moment(*_TIME),
    "datetime.datetime": _moment("year", "month", "day", *_TIME),
    "datetime.timedelta": Recipe(attrgetter("days", "seconds", "microseconds")),
    "datetime.timezone": Recipe(lambda zone: zone.__getinitargs__()),
    "zoneinfo.ZoneInfo": Recipe(lambda zone: (zone.key,), is_small=lambda zone: zone.key is not None),
    "decimal.Decimal": Recipe(_text, is_small=lambda number: abs(number.adjusted()) <= LARGEST_EXPONENT),
    "fractions.Fraction": Recipe(
        attrgetter("numerator", "denominator"), lambda kind, above, below: kind(int(above), int(below))
    ),
    "uuid.UUID": Recipe(_text),
    "pathlib.PosixPath": Recipe(_text),
    "pathlib.PurePosixPath": Recipe(_text),
}


def _kind(name: str) -> Any:
    module, _, attribute = name.partition(".")
    return getattr(importlib.import_module(module), attribute)


def is_copied(value: object) -> bool:
    recipe = RECIPES.get(name := name_of(type(value)))
    return recipe is not None and type(value) is _kind(name) and recipe.is_small(value)


def build(name: str, parts: list[Any]) -> Any:
    recipe = RECIPES[name]
    if not recipe.is_small(value := recipe.build(_kind(name), *parts)):
        raise ValueError(name)
    return value
