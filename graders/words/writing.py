"""Numbers, lists and paragraphs, as the reader's locale writes them."""

import re
import unicodedata
from collections.abc import Iterable

from graders.words.locales import ENGLISH, conventions, current_locale

_FULL_WIDTH_ENDING = re.compile("[\u3001\u3002\uff01\uff09\uff0c\uff1a\uff1b\uff1f]$")


def written(value: object) -> str:
    """A value as it stands in a sentence."""
    if isinstance(value, str):
        return value
    if isinstance(value, tuple | list):
        return listed(map(written, value))
    if isinstance(value, int):
        return decimal(value, 0)
    return number(value) if isinstance(value, float) else str(value)


def number(value: float) -> str:
    """As a person would say it: 7, 0.4, 12.35, 0.002."""
    if 0 < abs(value) < 0.01:
        return decimal(value, 9, trimmed=True) if abs(value) < 0.001 else decimal(value, 3)
    return decimal(value, 2, trimmed=True)


def decimal(value: float, places: int, *, trimmed: bool = False) -> str:
    """With `trimmed`, zeros at the end of the fraction are left out."""
    text = f"{value:,}" if isinstance(value, int) and not places else f"{value:,.{places}f}"
    if trimmed and "." in text:
        text = text.rstrip("0").rstrip(".")
    if text.isdigit() or current_locale() == ENGLISH or not text[-1].isdigit():
        return text
    from babel.numbers import get_decimal_symbol, get_group_symbol

    locale = conventions()
    return text.translate({ord(","): get_group_symbol(locale), ord("."): get_decimal_symbol(locale)})


def decimal_mark() -> str:
    return decimal(0.5, 1)[1]


def percent(hundredths: float) -> str:
    """12.5 gives 12.5%."""
    if current_locale() == ENGLISH:
        return f"{number(hundredths)}%"
    pattern = conventions().percent_formats[None]
    return f"{pattern.prefix[0]}{number(hundredths)}{pattern.suffix[0]}"


def listed(items: Iterable[str]) -> str:
    """With no "and", since the items are names and numbers."""
    return list_separator().join(items)


def list_separator() -> str:
    between = "{0}, {1}" if current_locale() == ENGLISH else conventions().list_patterns["standard"]["middle"]
    return between.format("", "")


def paragraph(sentences: Iterable[str]) -> str:
    """A space follows each sentence, unless it ends in full-width punctuation, which has the space built in."""
    spaced = (each if _FULL_WIDTH_ENDING.search(each) else f"{each} " for each in sentences if each)
    return "".join(spaced).removesuffix(" ")


def joined(pieces: Iterable[str]) -> str:
    """Of pieces that bring their own spaces. As in a paragraph, none follows full-width punctuation."""
    text = ""
    for piece in pieces:
        text += piece.removeprefix(" ") if _FULL_WIDTH_ENDING.match(text[-1:]) else piece
    return text


def columns(text: str) -> int:
    """Its width in a terminal or an editor, where a Chinese character takes two columns."""
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)
