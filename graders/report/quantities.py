"""Numbers as they read in a sentence."""

from graders.words.writing import number

_UNITS = (("{} days", 86_400), ("{} h", 3_600), ("{} min", 60))


def count(amount: int, noun: str) -> str:
    """For English text that an author or a command writes. Sentences about a run use `Plural` instead."""
    return f"{amount:,} {noun}" if amount == 1 else f"{amount:,} {noun}s"


def seconds(value: float) -> str:
    """A length of time, in the largest unit that it fills twice: "0.004 s", "7.25 s", "90 s", "2.5 h"."""
    for unit, size in _UNITS:
        if value >= 2 * size:
            return unit.format(f"{round(value / size, 1):g}")
    return f"{number(value)} s"


def moment(at: float) -> str:
    """A point in a run. Always in seconds, so that events after a long wait still differ."""
    return f"{at:,.2f} s"
