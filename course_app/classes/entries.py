"""Reading the numbers and free text that staff enter."""

import re
import unicodedata

from course_app.platform.forms.refusals import Refused
from course_app.platform.words import say
from graders.model.source import LANGUAGES, Language
from graders.words.writing import decimal_mark

MAX_POINTS = 10_000
MAX_ATTEMPTS = 1_000


def parse_points(text: str, field: str | None, *, highest: int = MAX_POINTS) -> float:
    number = text.strip().replace(decimal_mark(), ".")
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{0,2})?|\.[0-9]{1,2}", number) or float(number) > highest:
        raise Refused(
            field,
            say(
                "{text} is not a number from 0 to {highest}, with at most two decimals.",
                text=repr(text[:20]),
                highest=highest,
            ),
        )
    return float(number)


def points_input(highest: int = MAX_POINTS) -> dict[str, object]:
    """The attributes of a field for `parse_points`. A browser in English drops a comma from a field for numbers."""
    if decimal_mark() == ".":
        return {"type": "number", "min": 0, "max": highest, "step": "0.01"}
    return {"type": "text", "inputmode": "decimal", "autocomplete": "off"}


def parse_attempts(text: str, field: str) -> int | None:
    """None if the text is empty."""
    if not text.strip():
        return None
    if not re.fullmatch("[0-9]{1,9}", text.strip()) or not 1 <= int(text) <= MAX_ATTEMPTS:
        raise Refused(field, say("Enter a whole number from 1 to {limit}, or leave this empty.", limit=MAX_ATTEMPTS))
    return int(text)


def parse_text(text: str, field: str, *, longest: int) -> str:
    """Line breaks and tabs stay."""
    text = text.replace("\r\n", "\n").strip()
    if not 0 < len(text) <= longest:
        raise Refused(field, say("Write from 1 to {longest} characters.", longest=longest))
    if any(unicodedata.category(character) in ("Cc", "Cs") and character not in "\n\t" for character in text):
        raise Refused(field, say("This text cannot hold control characters."))
    return text


def plain_number(value: float) -> int | float:
    """So that whole points are written as 10, and not as 10.0."""
    return int(value) if value == int(value) else value


def parse_language(text: str) -> Language | None:
    """None lets every language count."""
    if (name := text.strip().lower()) not in ("", "any", *LANGUAGES):
        raise Refused(None, say("The language is python, go or any."))
    return next((language for language in LANGUAGES if language == name), None)
