"""Translations, read straight from gettext's .po files. Nothing has to be compiled after one is edited."""

import gettext
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING, Self

from graders.words.locales import closest, current_locale
from graders.words.templates import InContext, Plural, Template, fill, original, placeholders

if TYPE_CHECKING:
    from polib import POEntry, POFile

Key = tuple[str | None, str]  # an entry's context, and its original (of a plural, the first form)


def parse_po(text: str) -> "POFile":
    """Raises OSError or ValueError if the text is damaged."""
    import polib  # A reader of the original never needs it.

    # With a line break in front, polib cannot mistake the text for the name of a file.
    return polib.pofile(f"\n{text}", encoding="utf-8", wrapwidth=0)


def key_of(entry: "POEntry") -> Key:
    return entry.msgctxt, entry.msgid


def forms_of(entry: "POEntry") -> tuple[str, ...]:
    """Its translation: one text or, for a plural, several."""
    return tuple(text for _, text in sorted(entry.msgstr_plural.items())) or (entry.msgstr,)


def is_by_model(po_file: "POFile") -> bool:
    return str(po_file.metadata.get("X-Translated-By")).lower() == "model"


def keeps_placeholders(entry: "POEntry") -> bool:
    """Whether the translation has the original's placeholders, bare, and no others. A plural's form may lack some."""
    try:
        wanted = placeholders(entry.msgid_plural or entry.msgid)
        used = [placeholders(form) for form in forms_of(entry)]
    except ValueError:
        return False
    is_bare = not any(any(field[2:]) for form in forms_of(entry) for field in Formatter().parse(form))
    return is_bare and frozenset().union(*used) == wanted


class Catalogue:
    """The templates that one file translates. One that is unfinished, fuzzy or broken is left out."""

    def __init__(self, po_file: "POFile") -> None:
        """Raises ValueError if the file's plural rule is not one."""
        rule = re.search(r"\bplural *=([^;]+)", po_file.metadata.get("Plural-Forms", ""))
        self.plural_rule = rule[1] if rule else "n != 1"
        self._form_for = gettext.c2py(self.plural_rule)
        self.is_by_model = is_by_model(po_file)
        usable = [entry for entry in po_file.translated_entries() if keeps_placeholders(entry)]
        self.translations = {key_of(entry): forms_of(entry) for entry in usable}
        # The part that a browser needs.
        self.for_scripts = {
            key_of(entry): forms_of(entry)
            for entry in usable
            if any(name.endswith(".js") for name, _ in entry.occurrences)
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
    """One .po file for each locale. Each is read when it is first needed."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        self.files = files
        self._by_locale: dict[str, Catalogue | None] = {}

    @classmethod
    def in_folder(cls, folder: Path) -> Self:
        """Where each is named `TAG.po`."""
        return cls({path.stem: path for path in sorted(folder.glob("*.po"))})

    def of(self, locale: str) -> Catalogue | None:
        if locale not in self._by_locale:
            found = None
            if tag := closest([locale], list(self.files)):
                # A damaged file must not keep a page or a verdict from its reader. `retrylab check` reports a course's.
                with suppress(OSError, ValueError):
                    found = Catalogue(parse_po(self.files[tag].read_text(encoding="utf-8-sig")))
            self._by_locale[locale] = found
        return self._by_locale[locale]

    def find(self, template: Template, values: Mapping[str, object]) -> str | None:
        """The translation for the reader, with its placeholders still in it."""
        catalogue = self.of(current_locale())
        return catalogue.translate(template, values) if catalogue else None

    def translate(self, template: Template, values: Mapping[str, object]) -> str:
        return self.find(template, values) or original(template, values)

    def say(self, template: Template, /, **values: object) -> str:
        return fill(self.translate(template, values), values)
