"""Writing and updating a .po file. No translation is ever dropped."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from babel.messages.plurals import get_plural
from polib import POEntry, POFile

from course_app.course.scripts import IDEOGRAPHS
from course_app.course.translation.po_files import is_filled, read_po_file
from graders.words.catalogues import Key, key_of
from graders.words.locales import conventions
from graders.words.templates import InContext, Plural, Template, placeholders

_WORD = re.compile(rf"[{IDEOGRAPHS}]|\w+")
_LEAST_LIKENESS = 0.5
_HAS_PLACEHOLDERS = "python-brace-format"


@dataclass(frozen=True)
class Update:
    path: Path
    passages: int
    untranslated: int
    fuzzy: int
    set_aside: int  # translations whose original has just gone, and which stay at the end of the file


def template_entry(template: Template, comment: str = "", files: Iterable[str] = ()) -> POEntry:
    """With its flag, a translator's editor checks the placeholders too."""
    entry = POEntry(comment=comment, flags=[_HAS_PLACEHOLDERS] if placeholders(template) else [])
    entry.occurrences = [(name, "") for name in files]  # with no line numbers, which would change at every edit
    if isinstance(template, Plural):
        entry.msgid, entry.msgid_plural = template.one, template.many
    elif isinstance(template, InContext):
        entry.msgctxt, entry.msgid = template
    else:
        entry.msgid = template
    return entry


def update_po_file(path: Path, locale: str, entries: list[POEntry]) -> Update:
    """`entries` are the originals, each once. Raises UnreadablePo, and then leaves the file as it is."""
    po_file = read_po_file(path) if path.exists() else POFile(wrapwidth=0)
    before, headers = str(po_file), _headers(locale)
    in_use = [entry for entry in po_file if not entry.obsolete and is_filled(entry)]
    if not plural_forms(po_file):
        po_file.metadata.pop("Plural-Forms", None)
    po_file.metadata = headers | po_file.metadata | {"Content-Type": headers["Content-Type"]}
    po_file[:] = _merge(list(po_file), entries, plural_forms(po_file))
    if (text := str(po_file)) != before and (entries or path.exists()):  # Otherwise another tool's layout is kept.
        _write(path, text)
    fuzzy = sum(entry.fuzzy and is_filled(entry) for entry in entries)
    untranslated = sum(not entry.translated() for entry in entries) - fuzzy
    return Update(path, len(entries), untranslated, fuzzy, set_aside=sum(entry.obsolete for entry in in_use))


def plural_forms(po_file: POFile) -> int:
    """How many its header announces, or 0."""
    announced = re.search(r"nplurals *= *([1-9])\b", po_file.metadata.get("Plural-Forms", ""))
    return int(announced[1]) if announced else 0


def _headers(locale: str) -> dict[str, str]:
    """No date is among them, so that a file changes only when its text does."""
    return {
        "Language": locale.replace("-", "_"),
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": get_plural(conventions(locale)).plural_forms,
    }


def _merge(old: list[POEntry], new: list[POEntry], forms: int) -> list[POEntry]:
    """Fills the new entries from the old, and returns them with the old ones that are worth keeping."""
    known: dict[Key, POEntry] = {key_of(entry): entry for entry in sorted(old, key=lambda entry: not entry.obsolete)}
    pairs = [(known[key_of(entry)], entry) for entry in new if key_of(entry) in known]
    taken = {id(before) for before, _ in pairs}
    unused = [entry for entry in old if id(entry) not in taken and (is_filled(entry) or entry.tcomment)]
    pairs += _similar(list(filter(is_filled, unused)), [entry for entry in new if key_of(entry) not in known])
    for before, entry in pairs:
        _carry_over(before, entry)
    for entry in (entry for entry in new if entry.msgid_plural):
        entry.msgstr_plural = dict.fromkeys(range(forms), "") | entry.msgstr_plural
    taken = {id(before) for before, _ in pairs}
    obsolete = [entry for entry in unused if id(entry) not in taken]
    for entry in obsolete:
        entry.obsolete, entry.previous_msgid, entry.previous_msgid_plural = True, None, None
    return [*new, *obsolete]


def _similar(old: list[POEntry], new: list[POEntry]) -> Iterator[tuple[POEntry, POEntry]]:
    """Pairs each changed original with what it most likely was."""
    scores = []
    old_words = [_WORD.findall(entry.msgid.casefold()) for entry in old]
    for new_index, entry in enumerate(new):
        matcher = SequenceMatcher(b=_WORD.findall(entry.msgid.casefold()), autojunk=False)
        for old_index, before in enumerate(old):
            matcher.set_seq1(old_words[old_index])
            is_near = before.msgctxt == entry.msgctxt and matcher.quick_ratio() >= _LEAST_LIKENESS
            if is_near and (likeness := matcher.ratio()) >= _LEAST_LIKENESS:
                scores.append((-likeness, old_index, new_index))
    free_old, free_new = set(range(len(old))), set(range(len(new)))
    for _, old_index, new_index in sorted(scores):
        if old_index in free_old and new_index in free_new:
            free_old.remove(old_index)
            free_new.remove(new_index)
            yield old[old_index], new[new_index]


def _carry_over(before: POEntry, entry: POEntry) -> None:
    entry.tcomment = before.tcomment
    entry.flags += [flag for flag in before.flags if flag not in ("fuzzy", _HAS_PLACEHOLDERS)]
    texts = before.msgstr_plural or {0: before.msgstr}
    if entry.msgid_plural:
        entry.msgstr_plural = dict(texts)
    else:
        entry.msgstr = before.msgstr or texts[max(texts)]
    was_changed = before.fuzzy and before.previous_msgid
    # What the translator last saw. If the author has gone back to that, the translation is right again.
    seen = (
        (before.previous_msgid, before.previous_msgid_plural or "")
        if was_changed
        else (before.msgid, before.msgid_plural)
    )
    if is_filled(entry) and seen != (entry.msgid, entry.msgid_plural):
        entry.fuzzy, entry.previous_msgid, entry.previous_msgid_plural = True, seen[0], seen[1] or None
    elif before.fuzzy and not was_changed:
        entry.fuzzy = True


def _write(path: Path, text: str) -> None:
    """A full disk or an interruption must not leave half of a translator's work."""
    path = path.resolve()
    temporary = path.with_name(f".{path.name}.new")
    temporary.write_text(text, encoding="utf-8", newline="\n")
    temporary.replace(path)
