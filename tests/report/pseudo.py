"""Catalogues that turn every Latin letter of a template into a Cyrillic one, so that what is left stands out."""

import re
from string import ascii_letters

from course_app.authoring.translating import template_entry, update_po_file

_LETTERS = str.maketrans(ascii_letters, "".join(map(chr, range(0x410, 0x410 + len(ascii_letters)))))
_KEPT = re.compile(r"(\{\{|\{\w+\}|</?[a-z][^<>]*>|`[^`]*`|\]\([^)]*\)|&\w+;)")  # placeholders, markup and code


def pseudo(text):
    return "".join(part if index % 2 else part.translate(_LETTERS) for index, part in enumerate(_KEPT.split(text)))


def write_pseudo(path, entries):
    """The last of a plural's three forms ends in a star."""
    for entry in entries:
        if many := pseudo(entry.msgid_plural):
            entry.msgstr_plural = {0: pseudo(entry.msgid), 1: many, 2: f"{many}*"}
        else:
            entry.msgstr = pseudo(entry.msgid)
    update_po_file(path, "ru", entries)


def write_pseudo_catalogue(folder, templates):
    write_pseudo(folder / "ru.po", list(map(template_entry, set(templates))))


def latin_words(text):
    """Outside backticks, since code is never translated."""
    return set(re.findall("[A-Za-z]+", re.sub("`[^`]*`", "", text)))
