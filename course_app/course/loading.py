"""From a folder to a Course. What is wrong is listed in `Course.problems`, and everything else still loads."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from course_app.course import layout
from course_app.course.bases import course_folders
from course_app.course.contents import Contents
from course_app.course.lesson import read_lesson
from course_app.course.model import Course, CourseExercise, Lesson, Origin
from course_app.course.parts import PartCache, ReadPart
from course_app.course.problems import Problem
from course_app.course.references import broken_links, published_path, see_links
from course_app.course.shared_pages import Glossary, Introduction, merged_terms, read_glossary, read_introduction
from course_app.course.task import read_exercise
from course_app.course.translation.paths import po_paths
from graders.model.source import Language
from graders.words.locales import ENGLISH

Part = TypeVar("Part", bound=Lesson | CourseExercise | Glossary | Introduction | None)


def load_course(folder: Path) -> Course:
    return CourseReader(folder).read()


class CourseReader:
    """Reads a course again and again, and parses only what has changed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._parts = PartCache()

    def folders(self) -> tuple[Path, ...]:
        """The course's own, and those of the courses that it extends."""
        return course_folders(self.folder, self._parts, [])

    def read(self) -> Course:
        self._parts.forget_helpers()
        return _Reading(self.folder, self._parts).course()


class _Reading:
    def __init__(self, folder: Path, parts: PartCache) -> None:
        self.folder, self.parts = folder, parts
        self.problems: list[Problem] = []
        self.folders = course_folders(folder, parts, self.problems)
        self.contents = Contents()
        self.languages: dict[Path, str] = {}
        language = ENGLISH
        for each in reversed(self.folders):
            self.languages[each] = language  # until its README names another
            path = layout.special_path(each, layout.INTRODUCTION)
            settings = (self._show(read_introduction, path) if path else Introduction()).settings
            language = self.languages[each] = settings.language or language
            exercises = [path for path in layout.exercise_folders(each) if self._is_id(path.name, path)]
            for message, remedy in self.contents.add(self._lessons_in(each), exercises, settings):
                self.problems.append(Problem(path or each, 1, message, remedy))

    def course(self) -> Course:
        lessons = {
            key: replace(self._show(read_lesson, lesson.path), number=number, part=lesson.part)
            for number, (key, lesson) in enumerate(self.contents.lessons.items(), 1)
        }
        exercises = self._exercises(lessons)
        if not lessons and not exercises and not self.problems:
            remedy = "Add one with `retrylab new lesson ID`, or start a course with `retrylab new course DIR`."
            self.problems.append(Problem(self.folder / "lessons", 1, "This course has no lessons.", remedy))
        introductions = [self._show(read_introduction, path) for path in self._special_paths(layout.INTRODUCTION)]
        introduction = next((each for each in introductions if each.html), Introduction())
        glossaries = [self._show(read_glossary, path) for path in self._special_paths(layout.GLOSSARY)]
        glossary_links = [link for glossary in glossaries for link in glossary.links]
        pages: list[Lesson | CourseExercise | Introduction] = [introduction, *lessons.values(), *exercises.values()]
        links = [*glossary_links, *(link for page in pages for link in page.links)]
        files = {link.target for link in links if link.kind == "file"}
        language = self.languages[self.folder]
        introduction_files = tuple(each.file for each in introductions if each.file)
        glossary_files = tuple(each.file for each in glossaries)
        page_files = [*introduction_files, *glossary_files, *(page.file for page in pages if page.file)]
        course = Course(
            folders=self.folders,
            title=next((each.title for each in introductions if each.title), self.folder.name),
            introduction=introduction.html,
            introduction_uses_extras=introduction.uses_extras,
            language=language,
            lessons=lessons,
            exercises=exercises,
            exercise_folders=self.contents.exercises,
            hidden=frozenset(self.contents.hidden),
            glossary=merged_terms(glossaries, language),
            files=frozenset(name for name in files if published_path(self.folders, name)),
            problems=(),
            shared_links=(*introduction.links, *glossary_links),
            introduction_files=introduction_files,
            glossary_files=glossary_files,
            named_parts=self.contents.named_parts,
            po_paths=po_paths([*(file.path for file in page_files), *self.contents.named_parts]),
        )
        problems = {*self.problems, *broken_links(course, [*links, *see_links(course)])}
        locales = (language, *sorted(course.translations - {language}))
        return replace(course, problems=tuple(sorted(problems)), locales=locales)

    def _lessons_in(self, folder: Path) -> list[Lesson]:
        """Their problems are left out here, since a lesson may yet be replaced or hidden."""
        lessons: dict[str, Lesson] = {}
        for path in layout.misnamed_lessons(folder):
            message = "This file is left out of the course, since its name ends in `.txt`."
            self.problems.append(Problem(path, 1, message, f"Rename it to {path.stem}."))
        for path in layout.lesson_paths(folder):
            lesson_id = layout.lesson_id(path)
            if lesson_id in lessons:
                message = f"The id `{lesson_id}` already belongs to {lessons[lesson_id].path.name}."
                self.problems.append(Problem(path, 1, message, "Rename one of the files; numbers do not count."))
            elif self._is_id(lesson_id, path):
                lessons[lesson_id] = self.parts.read(read_lesson, self._origin(path), path).part
        return list(lessons.values())

    def _exercises(self, lessons: dict[str, Lesson]) -> dict[str, CourseExercise]:
        """In the order in which lessons embed them, and then the rest."""
        unplaced = {
            key: exercise
            for key, path in self.contents.exercises.items()
            if (exercise := self._show(read_exercise, path))
        }
        homes: dict[str, dict[Language, str]] = {}
        for lesson in lessons.values():
            for exercise_id in lesson.exercise_ids:
                homes.setdefault(exercise_id, {}).setdefault(lesson.code_language, lesson.id)
        placed = {
            key: replace(unplaced.pop(key), lesson_id=next(iter(lesson_ids.values())), lesson_ids=lesson_ids)
            for key, lesson_ids in homes.items()
            if key in unplaced
        }
        return placed | unplaced

    def _show(self, read: ReadPart[Part], path: Path) -> Part:
        """A part as readers get it. In a base, which its user cannot correct, a link to a hidden page becomes text."""
        origin = self._origin(path)
        cached = self.parts.read(read, origin, path)
        self.problems += cached.problems
        if cached.part is None or origin.folder == self.folder:
            return cached.part
        hidden = frozenset(link.page for link in cached.part.links if link.page in self.contents.hidden)
        return self.parts.read(read, replace(origin, hidden=hidden), path).part if hidden else cached.part

    def _origin(self, path: Path) -> Origin:
        folder = path.parents[1]
        return Origin(folder, self.folders[self.folders.index(folder) + 1 :], language=self.languages[folder])

    def _special_paths(self, name: str) -> list[Path]:
        return [path for folder in self.folders if (path := layout.special_path(folder, name))]

    def _is_id(self, text: str, path: Path) -> bool:
        if not (valid := layout.is_id(text)):
            self.problems.append(Problem(path, 1, f"`{text}` cannot be an id.", f"Rename it. {layout.ID_RULE}"))
        return valid
