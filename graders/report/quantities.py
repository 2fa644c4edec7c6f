"""Numbers as they read in a sentence."""

from graders.report.language import say
from graders.words.templates import Plural, translatable
from graders.words.writing import decimal

# Translators: seconds. This and the other units stand in many sentences, so an abbreviation suits best.
_SECONDS = translatable("{amount} s")
_UNITS = (
    (Plural("amount", "{amount} day", "{amount} days"), 86_400),
    (translatable("{amount} h"), 3_600),
    (translatable("{amount} min"), 60),
)


def seconds(value: float) -> str:
    """A length of time, in the largest unit that it fills twice: "0.004 s", "7.25 s", "90 s", "2.5 h"."""
    for unit, size in _UNITS:
        if value >= 2 * size:
            return say(unit, amount=round(value / size, 1))
    return say(_SECONDS, amount=float(value))


def moment(at: float) -> str:
    """A point in a run. Always in seconds, so that events after a long wait still differ."""
    return say(_SECONDS, amount=decimal(at, 2))
