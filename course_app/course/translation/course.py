"""The whole course in another locale, built when its first reader comes."""

import logging
import threading
from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

from course_app.course.document import Document
from course_app.course.model import Course, CourseExercise, Lesson, PageFile
from course_app.course.shared_pages import Glossary, Introduction, glossary_of, introduction_of, merged_terms
from course_app.course.translation.pages import translate_exercise, translate_images, translate_lesson, translate_part
from course_app.course.translation.po_files import UnreadablePo, read_po_file
from course_app.course.translation.translator import Translator
from graders.words.locales import closest

log = logging.getLogger(__name__)

_built: WeakKeyDictionary[Course, dict[str, Course]] = WeakKeyDictionary()
_building = threading.Lock()


def course_in(course: Course, wanted: str) -> Course:
    """The course itself, if it has no translation that suits."""
    locale = closest([wanted], course.locales)
    if locale is None or locale not in course.translations:
        return course
    if locale not in _built.get(course, ()):
        with _building:  # Without the lock, several first requests would each build it.
            if locale not in _built.setdefault(course, {}):
                _built[course][locale] = _Translation(course, locale).course()
    return _built[course][locale]


def translator_for(path: Path | None, locale: str) -> Translator:
    """A file that cannot be read translates nothing."""
    try:
        return Translator(locale, read_po_file(path) if path else None)
    except UnreadablePo as error:
        log.warning("%s", error)
        return Translator(locale)


class _Translation:
    """Each method gives a page as it is to be shown: the original, if nothing of it is translated."""

    def __init__(self, course: Course, locale: str) -> None:
        self.original, self.locale = course, locale
        self.is_model_translated = False
        self.images: dict[str, bytes] = {}
        self.untranslated: dict[str, str] = {}

    def course(self) -> Course:
        original = self.original
        lessons = {key: self._lesson(each) for key, each in original.lessons.items()}
        exercises = {key: self._exercise(each) for key, each in original.exercises.items()}
        introductions = [self._introduction(file) for file in original.introduction_files]
        introduction = next((each for each in introductions if each.html), Introduction())
        titled = next((each for each in introductions if each.title), Introduction(title=original.title))
        self._compare(original.title, titled.title, original.language)
        parts = self._parts()
        for key, lesson in original.lessons.items():
            lessons[key] = replace(lessons[key], part=parts.get(lesson.part, lesson.part))
            self._compare(lesson.part, lessons[key].part, lesson.language)
        return replace(
            original,
            title=titled.title,
            introduction=introduction.html,
            language=introduction.language or titled.language or original.language,
            lessons=lessons,
            exercises=exercises,
            glossary=merged_terms([self._glossary(file) for file in original.glossary_files], self.locale),
            is_model_translated=self.is_model_translated,
            translated_images=self.images,
            untranslated=self.untranslated,
        )

    def _parts(self) -> dict[str, str]:
        """A part has one translation, however many lessons name it, so that they stay together."""
        parts: dict[str, str] = {}
        for path, part in self.original.named_parts.items():
            if (translator := self._translator(path)) and (translated := translate_part(part, translator)) != part:
                parts.setdefault(part, translated)
        return parts

    def _lesson(self, lesson: Lesson) -> Lesson:
        if not (translator := self._translator(lesson.path)):
            return lesson
        translated = translate_lesson(lesson, translator)
        self.images = translate_images(self.original, lesson.links, translator) | self.images
        self._compare(lesson.summary, translated.summary, lesson.language)
        for section, translated_section in zip(lesson.sections, translated.sections, strict=True):
            self._compare(section.title, translated_section.title, lesson.language)
        return translated

    def _exercise(self, exercise: CourseExercise) -> CourseExercise:
        if not (translator := self._translator(exercise.file.path)):
            return exercise
        translated = translate_exercise(exercise, translator)
        self.images = translate_images(self.original, exercise.links, translator) | self.images
        self._compare(exercise.title, translated.title, exercise.language)
        return translated

    def _introduction(self, file: PageFile) -> Introduction:
        return introduction_of(self._document(file))

    def _glossary(self, file: PageFile) -> Glossary:
        glossary = glossary_of(self._document(file))
        for slug, term in glossary.terms.items():
            if original := self.original.glossary.get(slug):
                self._compare(original.title, term.title, original.language)
        return glossary

    def _document(self, file: PageFile) -> Document:
        document = Document(file, [], translator=self._translator(file.path))
        if document.translator:
            self.images = translate_images(self.original, document.links, document.translator) | self.images
        return document

    def _translator(self, page: Path) -> Translator | None:
        translator = translator_for(self.original.po_paths[page].get(self.locale), self.locale)
        if translator.is_empty:
            return None
        self.is_model_translated |= translator.is_model
        return translator

    def _compare(self, original: str, shown: str, language: str) -> None:
        if shown == original:
            self.untranslated[original] = language
