"""Refuses a wrong argument where the author wrote it, so that the error has their line."""

import reprlib
from collections.abc import Collection

MOST_SECONDS = 10**10  # about 300 years: beyond any run, and still a date


def require(holds: object, name: str, value: object, expected: str) -> None:
    if not holds:
        raise TypeError(f"{name} must be {expected}, not {reprlib.repr(value)}")


def seconds(name: str, value: object, *, signed: bool = False) -> None:
    is_time = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= MOST_SECONDS
    require(is_time, name, value, "a number of seconds")
    require(signed or value >= 0, name, value, "0 or more")  # type: ignore[operator]


def whole(name: str, value: object, least: int) -> None:
    require(type(value) is int and value >= least, name, value, f"a whole number, {least} or more")


def flags(**values: object) -> None:
    for name, value in values.items():
        require(isinstance(value, int), name, value, "True or False")


def text(name: str, value: object) -> None:
    require(isinstance(value, str), name, value, "text")


def one_of(name: str, value: object, choices: Collection[str]) -> None:
    require(value in choices, name, value, f"one of {', '.join(map(repr, choices))}")
