"""`make translations`: brings the product's own catalogues up to date with its source. An argument adds a locale."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel.messages.extract import extract_from_dir
from polib import POEntry

import graders
from course_app.authoring.translating import template_entry, update_po_file
from course_app.platform import words
from course_app.platform.settings import PACKAGE
from graders.report import language
from graders.words.catalogues import Catalogues, Key, key_of
from graders.words.templates import InContext, Plural, Template

# Each folder of catalogues, and the package whose sentences it holds.
SOURCES = {language.TRANSLATIONS: Path(graders.__file__).parent, words.TRANSLATIONS: PACKAGE}
# Looked for one after the other, because Babel loses `say(Plural(…))` in JavaScript if it looks for both at once.
_CALLS: list[dict[str, Any]] = [
    dict.fromkeys(["say", "say_html", "sayAround", "translatable"]),
    {"Plural": (2, 3), "InContext": ((1, "c"), 2)},
]
_READERS = [("**/vendor/**", "ignore"), ("**.py", "python"), ("**.js", "javascript")]
_READERS += [(f"**/templates/**.{suffix}", "jinja2") for suffix in ("html", "txt")]
_OPTIONS: dict[str, dict[str, Any]] = {"**.js": {"parse_template_string": True}, "**/templates/**": {"silent": "false"}}


def entries_for(package: Path) -> list[POEntry]:
    """Each names its files, so that a browser gets only what scripts say. Lines would change with every edit."""
    entries: dict[Key, POEntry] = {}
    for file, template, comment in templates_in(package):
        found = template_entry(template)
        entry = entries.setdefault(key_of(found), found)
        if entry.msgid_plural != found.msgid_plural:
            raise ValueError(f"{file}: {found.msgid!r} has another plural elsewhere.")
        entry.comment = entry.comment or comment
        if (file, "") not in entry.occurrences:
            entry.occurrences.append((file, ""))
    return list(entries.values())


def templates_in(package: Path) -> Iterator[tuple[str, Template, str]]:
    found = [
        each
        for calls in _CALLS
        for each in extract_from_dir(package, _READERS, _OPTIONS, calls, ["Translators:"], strip_comment_tags=True)
    ]
    for file, _, text, comments, context in sorted(found, key=lambda each: each[:2]):
        template = Plural("", *text) if isinstance(text, tuple) else InContext(context, text) if context else text
        yield file, template, " ".join(comments)


if __name__ == "__main__":
    for folder, package in SOURCES.items():
        for locale in sys.argv[1:] or Catalogues.in_folder(folder).files:
            update = update_po_file(folder / f"{locale}.po", locale, entries_for(package))
            print(f"{update.path}: {update.untranslated} of {update.passages} to translate, {update.fuzzy} to review")
