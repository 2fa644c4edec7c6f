"""Looks up the passages of one page, and remembers them. So showing, extracting and checking cannot disagree."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from course_app.course.translation.po_files import is_filled
from graders.words.catalogues import Key, is_by_model, key_of

if TYPE_CHECKING:
    from polib import POFile

Result = TypeVar("Result")

_LETTER = re.compile(r"[^\W\d_]")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


@dataclass(frozen=True, eq=False)
class Passage:
    text: str
    note: str  # tells the translator what it is
    context: str | None = None  # for text that is not markdown

    @property
    def key(self) -> Key:
        return self.context, self.text


class BrokenTranslation(Exception):
    """Its arguments are a message and a remedy."""


def has_words(text: str) -> bool:
    return _LETTER.search(text) is not None


class Translator:
    def __init__(self, locale: str, entries: "POFile | None" = None) -> None:
        self.locale = locale
        self.is_model = entries is not None and is_by_model(entries)
        self.passages: list[Passage] = []  # all that were asked for, in order
        self.flaws: dict[Key, BrokenTranslation] = {}
        self._translations = {
            key_of(entry): entry.msgstr.strip()
            for entry in entries or ()
            if is_filled(entry) and not entry.fuzzy and not entry.obsolete
        }

    @property
    def is_empty(self) -> bool:
        return not self._translations

    def translate(self, passage: Passage, convert: Callable[[str], Result]) -> Result | None:
        """None if the original must be shown. `convert` makes the translation fit for its place, or refuses it."""
        self.passages.append(passage)
        if not (translation := self._translations.get(passage.key)):
            return None
        try:
            if control := _CONTROL.search(translation):
                raise BrokenTranslation(f"This translation has the control character {control[0]!a}.", "Remove it.")
            return convert(translation)
        except BrokenTranslation as flaw:
            self.flaws[passage.key] = flaw
            return None
