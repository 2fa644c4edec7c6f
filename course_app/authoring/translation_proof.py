"""What is wrong with a course's translations. No code is run for them, since they cannot change any."""

from collections.abc import Iterator
from pathlib import Path

from polib import POEntry, POFile

from course_app.authoring.originals import MESSAGE_NOTE, Page, original_entries, own_pages
from course_app.authoring.selection import WHOLE_COURSE, Selection
from course_app.authoring.translating import plural_forms
from course_app.course import layout
from course_app.course.model import Course, CourseExercise
from course_app.course.problems import Problem
from course_app.course.translation.markup import CHANGED_CODE, code_in
from course_app.course.translation.paths import po_files_in, po_paths
from course_app.course.translation.po_files import UnreadablePo, is_filled, read_po_file
from course_app.course.translation.translator import Translator
from graders.words.catalogues import Catalogue, forms_of, key_of
from graders.words.templates import placeholders


def translation_problems(course: Course, selection: Selection = WHOLE_COURSE) -> Iterator[Problem]:
    """A passage that nobody has translated yet is no problem."""
    yield from selection.own(list(_stray_files(course.folder)))
    for page in own_pages(course):
        if selection.holds(page.place) and page.file.text:
            for locale, path in course.po_paths[page.file.path].items():
                try:
                    yield from _problems_in(path, course, page, locale)
                except UnreadablePo as error:
                    yield error.problem


def _problems_in(path: Path, course: Course, page: Page, locale: str) -> Iterator[Problem]:
    po_file = read_po_file(path)
    translator = Translator(locale, po_file)
    originals = {key_of(entry): entry for entry in original_entries(course, page, translator)}
    for entry in (entry for entry in po_file if is_filled(entry) and not entry.obsolete):
        original = originals.get(key_of(entry))
        if original is None or original.msgid_plural != entry.msgid_plural:
            message = "The original of this translation has changed or gone, so it is not shown."
            yield Problem(path, entry.linenum, message, f"Run `retrylab translate {locale}`, and review the entry.")
        elif entry.fuzzy and entry.previous_msgid:
            message = "The original of this translation has changed, so it is not shown."
            yield Problem(path, entry.linenum, message, "Bring it up to date, and remove the `fuzzy` flag.")
        elif flaw := translator.flaws.get(key_of(entry)):
            yield Problem(path, entry.linenum, *flaw.args)
    if isinstance(page.content, CourseExercise):
        keys = {key for key, entry in originals.items() if entry.comment == MESSAGE_NOTE}
        in_use = [entry for entry in po_file if key_of(entry) in keys and not entry.obsolete and not entry.fuzzy]
        yield from _message_problems(path, po_file, list(filter(is_filled, in_use)))


def _message_problems(path: Path, po_file: POFile, entries: list[POEntry]) -> Iterator[Problem]:
    """What counts is what the engine accepts when it words a verdict."""
    try:
        catalogue = Catalogue(po_file)
    except ValueError as error:
        message = f"The rule in `Plural-Forms` cannot be read: {error}."
        yield Problem(path, 1, message, "Correct it, or remove that header and run `retrylab translate` again.")
        return
    forms = plural_forms(po_file)
    for entry in entries:
        original, texts = entry.msgid_plural or entry.msgid, forms_of(entry)
        if entry.msgid_plural and (len(texts) != forms or not all(texts)):
            message = (
                f"This translation has {sum(map(bool, texts))} of the {forms} forms that `Plural-Forms` announces."
            )
            yield Problem(path, entry.linenum, message, "Write each, from `msgstr[0]` on, or correct the header.")
        elif key_of(entry) not in catalogue.translations:
            names = ", ".join(f"{{{name}}}" for name in sorted(placeholders(original))) or "none"
            message = f"This translation does not have the placeholders of its original, which are: {names}."
            yield Problem(path, entry.linenum, message, "Copy them as they are, and double a brace that is text.")
        elif any(code_in(text) != code_in(original) for text in texts):
            yield Problem(path, entry.linenum, *CHANGED_CODE)


def _stray_files(folder: Path) -> Iterator[Problem]:
    lessons, exercises = folder / "lessons", layout.exercise_folders(folder)
    pages = [*layout.markdown_files(folder), *(each / "task.md" for each in exercises)]
    in_use = {path for paths in po_paths(pages).values() for path in paths.values()}
    for path in (path for each in (lessons, *exercises) for path in po_files_in(each) if path not in in_use):
        name = "after its lesson, as in `04-errors.ru.po`" if path.parent == lessons else "as in `ru.po`"
        remedy = f"Keep one file for each language, named {name}, with a tag such as ru, pt-BR or zh-Hans."
        yield Problem(path, 1, "No page takes its translation from this file.", remedy)
