"""Catalogues that turn every Latin letter of a template into a Cyrillic one, so that what is left stands out."""

import re
from string import ascii_letters

from babel.messages import Catalog, pofile

from graders.words.templates import InContext, Plural

_LETTERS = str.maketrans(ascii_letters, "".join(map(chr, range(0x410, 0x410 + len(ascii_letters)))))
_KEPT = re.compile(r"(\{\{|\{\w+\}|</?[a-z][^<>]*>|`[^`]*`|\]\([^)]*\)|&\w+;)")  # placeholders, markup and code


def pseudo(text):
    return "".join(part if index % 2 else part.translate(_LETTERS) for index, part in enumerate(_KEPT.split(text)))


def write_pseudo_catalogue(folder, templates):
    catalogue = Catalog("ru", fuzzy=False)
    for template in templates:
        if isinstance(template, Plural):
            catalogue.add(template[1:], (pseudo(template.one), pseudo(template.many), pseudo(template.many) + "*"))
        elif isinstance(template, InContext):
            catalogue.add(template.text, pseudo(template.text), context=template.context)
        else:
            catalogue.add(template, pseudo(template))
    with (folder / "ru.po").open("wb") as file:
        pofile.write_po(file, catalogue)


def latin_words(text):
    """Outside backticks, since code is never translated."""
    return set(re.findall("[A-Za-z]+", re.sub("`[^`]*`", "", text)))
