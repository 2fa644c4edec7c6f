"""What there is to translate in a course, as the entries of .po files."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from polib import POEntry

from course_app.authoring.translating import template_entry
from course_app.course.document import Document
from course_app.course.model import Course, CourseExercise, Lesson, PageFile
from course_app.course.translation.pages import translate_exercise, translate_images, translate_lesson
from course_app.course.translation.translator import Translator
from graders.authoring.messages import messages_in
from graders.authoring.messages.listing import Message
from graders.authoring.modules import PROVIDED
from graders.authoring.scenarios import ScenarioFile
from graders.model.source import UnreadableSource
from graders.words.catalogues import Key, key_of

MESSAGE_NOTE = "title or message of a check"
EFFECT_NOTE = "what the server did, on the timeline of a snippet"


class Page(NamedTuple):
    """Whatever has a .po file of its own: a lesson, an exercise, the introduction or the glossary."""

    file: PageFile
    language: str
    content: Lesson | CourseExercise | None = None

    @property
    def place(self) -> Path:
        """Its file, or an exercise's folder."""
        return self.file.path.parent if isinstance(self.content, CourseExercise) else self.file.path


def own_pages(course: Course) -> list[Page]:
    """Those of a course that it extends are translated in that course's folder."""
    contents: list[Lesson | CourseExercise] = [*course.lessons.values(), *course.exercises.values()]
    pages = [Page(file, file.origin.language) for file in (*course.introduction_files, *course.glossary_files)]
    pages += [Page(each.file, each.language, each) for each in contents]
    return [page for page in pages if page.file.origin.folder == course.folder]


def original_entries(course: Course, page: Page, translator: Translator) -> list[POEntry]:
    """In the order of the page, each once. Afterwards the translator knows which of its translations are broken."""
    if isinstance(page.content, Lesson):
        links = translate_lesson(page.content, translator).links
    elif page.content:
        links = translate_exercise(page.content, translator).links
    else:
        links = tuple(Document(page.file, [], translator=translator).links)
    translate_images(course, links, translator)
    entries: dict[Key, POEntry] = {}
    passages = [POEntry(msgid=each.text, msgctxt=each.context, comment=each.note) for each in translator.passages]
    for entry in (*passages, *_message_entries(page)):
        entries.setdefault(key_of(entry), entry)
    return list(entries.values())


def _message_entries(page: Page) -> Iterator[POEntry]:
    """The titles and messages of an exercise's checks, and of the helpers that they import. Or a lesson's effects."""
    if isinstance(page.content, Lesson) and page.content.scenarios:
        scenarios = ScenarioFile.read(page.file.path.with_suffix(".py"))
        paths = [scenarios.path, *(Path(each.path) for each in scenarios.helpers if each.source)]
        yield from (template_entry(each.template, EFFECT_NOTE) for each in _messages_in(paths))
    if not isinstance(page.content, CourseExercise):
        return
    spec = page.content.spec
    if spec.suite:
        with spec.suite.written() as folder:
            messages = _messages_in(sorted(folder.rglob("*.py")))
    else:
        helpers = [Path(each.path) for each in spec.helpers if each.source]
        messages = _messages_in(
            [spec.checks_path, *(each for each in helpers if not each.is_relative_to(spec.folder / PROVIDED))]
        )
    yield from (template_entry(each.template, MESSAGE_NOTE) for each in messages if each.template)


def _messages_in(paths: list[Path]) -> list[Message]:
    messages = []
    for path in paths:
        with suppress(UnreadableSource, SyntaxError):  # Then it is only a test's data, since the exercise has loaded.
            messages += messages_in(path)
    return messages
