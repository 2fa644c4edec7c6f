"""Translations, read straight from gettext's .po files. Nothing has to be compiled after one is edited."""

import gettext
import re
from collections.abc import Mapping
from functools import cached_property
from io import StringIO
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING

from graders.words.locales import closest, current_locale
from graders.words.templates import InContext, Plural, Template, fill, original, placeholders

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

Key = tuple[str | None, str]  # a context, and the original text (of a plural, its first form)

# Poedit and gettext write these lines: a date that may be empty, and the earlier original of an unused entry.
_REFUSED_BY_BABEL = re.compile(r'^("(POT-Creation|PO-Revision)-Date:.*\\n"|#~\|.*)$', re.MULTILINE)


def read_po(path: Path) -> "Catalog":
    """Raises ValueError or Babel's PoFileError if the file is damaged."""
    from babel.messages import pofile

    text = _REFUSED_BY_BABEL.sub("", path.read_text(encoding="utf-8-sig"))
    return pofile.read_po(StringIO(text), abort_invalid=True)


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    """Babel gives an entry's original and its translation as one text or, for a plural, as several."""
    return (text,) if isinstance(text, str) else tuple(text or ("",))


def keeps_placeholders(entry: "Message") -> bool:
    """Whether the translation has the original's placeholders, bare, and no others. A plural's form may lack some."""
    try:
        wanted = placeholders(forms(entry.id)[-1])
        used = [placeholders(form) for form in forms(entry.string)]
    except ValueError:
        return False
    is_bare = not any(any(field[2:]) for form in forms(entry.string) for field in Formatter().parse(form))
    return is_bare and frozenset().union(*used) == wanted


class Catalogue:
    """The templates that one file translates. One that is unfinished, fuzzy or broken is left out."""

    def __init__(self, entries: "Catalog") -> None:
        self.plural_expression = entries.plural_expr
        self._form_for = gettext.c2py(entries.plural_expr)
        self.translations: dict[Key, tuple[str, ...]] = {
            (entry.context, forms(entry.id)[0]): forms(entry.string)
            for entry in entries
            if entry.id and all(forms(entry.string)) and not entry.fuzzy and keeps_placeholders(entry)
        }
        self._files = {(entry.context, forms(entry.id)[0]): [name for name, _ in entry.locations] for entry in entries}

    def used_in(self, suffix: str) -> dict[Key, tuple[str, ...]]:
        """The translations of templates that were found in a file of this kind."""
        return {
            key: found
            for key, found in self.translations.items()
            if any(name.endswith(suffix) for name in self._files[key])
        }

    def translate(self, template: Template, values: Mapping[str, object]) -> str | None:
        if isinstance(template, Plural):
            found = self.translations.get((None, template.one), ())
            amount = values[template.by]
            # Gettext counts whole things only. Where a fraction has a form of its own, it is usually that of two.
            index = self._form_for(abs(int(amount)) if isinstance(amount, int | float) and amount % 1 == 0 else 2)
        else:
            found = self.translations.get(template if isinstance(template, InContext) else (None, template), ())
            index = 0
        return found[index] if index < len(found) else None


class Catalogues:
    """A folder with a file `TAG.po` for each locale. Each is read when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._by_locale: dict[str, Catalogue | None] = {}

    @cached_property
    def locales(self) -> tuple[str, ...]:
        return tuple(sorted(path.stem for path in self.folder.glob("*.po")))

    def of(self, locale: str) -> Catalogue | None:
        if locale not in self._by_locale:
            tag = closest([locale], self.locales)
            self._by_locale[locale] = Catalogue(read_po(self.folder / f"{tag}.po")) if tag else None
        return self._by_locale[locale]

    def translate(self, template: Template, values: Mapping[str, object]) -> str:
        """The text for the reader, with its placeholders still in it. Without a translation, it is the original."""
        catalogue = self.of(current_locale())
        return (catalogue and catalogue.translate(template, values)) or original(template, values)

    def say(self, template: Template, /, **values: object) -> str:
        return fill(self.translate(template, values), values)
