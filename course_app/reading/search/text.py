"""Text in two forms: as a result shows it, and as a query is matched against it."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup, escape

from course_app.course.scripts import without_accents

_EXCERPT_BEFORE, _EXCERPT_LENGTH, _LONGEST_WORD = 60, 200, 20
# Zero-width spaces and soft hyphens.
_INVISIBLE = re.compile("[\u200b\u00ad]")
_NOT_ASCII = re.compile("[^\x00-\x7f]")


@dataclass(frozen=True)
class Text:
    shown: str
    folded: str  # as long as `shown`, so a position in one is a position in the other

    @classmethod
    def of(cls, text: str) -> "Text":
        shown = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())
        return cls(shown, _fold(shown))

    def marked(self, pattern: re.Pattern[str]) -> Markup:
        html, position = Markup(), 0
        for match in pattern.finditer(self.folded):
            start, end = match.span()
            html += Markup("{}<mark>{}</mark>").format(self.shown[position:start], self.shown[start:end])
            position = end
        return html + escape(self.shown[position:])

    def excerpt(self, pattern: re.Pattern[str]) -> Markup:
        """The words around the first match, or else the opening."""
        first = pattern.search(self.folded)
        start = max(0, first.start() - _EXCERPT_BEFORE) if first else 0
        if start and first:
            start = self.shown.find(" ", start, first.start()) + 1 or start
        end = start + _EXCERPT_LENGTH
        end = max(end, self.shown.find(" ", end, end + _LONGEST_WORD))
        marked = Text(self.shown[start:end], self.folded[start:end]).marked(pattern)
        return Markup("{}{}{}").format("… " if start else "", marked, " …" if end < len(self.shown) else "")


def _fold(text: str) -> str:
    """Removes case, accents and width. Each character becomes exactly one character."""
    return _NOT_ASCII.sub(lambda match: _fold_character(match[0]), text).lower()


@lru_cache(maxsize=16_384)
def _fold_character(character: str) -> str:
    plain = without_accents(character.casefold())
    return (plain if len(plain) == 1 else character).replace("\u2019", "'")
