"""From a folder to a Course. What is wrong is listed in `Course.problems`, and everything else still loads."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from course_app.course import layout
from course_app.course.lesson import read_lesson
from course_app.course.model import Course, CourseExercise, Lesson, Link
from course_app.course.problems import Problem
from course_app.course.references import broken_links, is_published, see_links
from course_app.course.shared_pages import Glossary, Introduction, read_glossary, read_introduction
from course_app.course.stamps import Stamps, stamps
from course_app.course.task import read_exercise

Part = TypeVar("Part")


def load_course(folder: Path) -> Course:
    return CourseReader(folder).read()


@dataclass
class _CachedPart:
    stamps: Stamps
    part: Any
    problems: list[Problem]
    is_sound: bool  # whether `part` had no problems when it was read, which may be before the last change


class CourseReader:
    """Reads a course again and again. It parses only what changed, and a broken part keeps its last good state."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._cache: dict[Path, _CachedPart] = {}
        self._problems: list[Problem] = []
        self._helpers: Stamps = ()

    def read(self) -> Course:
        self._problems = []
        self._helpers = stamps(*layout.helper_paths(self.folder))
        introduction, glossary = Introduction(), Glossary()
        if path := layout.special_path(self.folder, layout.INTRODUCTION):
            introduction = self._part(read_introduction, path)
        if path := layout.special_path(self.folder, layout.GLOSSARY):
            glossary = self._part(read_glossary, path)
        lessons = self._lessons(introduction.language)
        exercises = self._exercises(lessons)
        if not lessons and not exercises and not self._problems:
            remedy = "Add one with `retrylab new lesson ID`, or start a course with `retrylab new course DIR`."
            self._problems.append(Problem(self.folder / "lessons", 1, "This course has no lessons.", remedy))

        pages: list[Lesson | CourseExercise] = [*lessons.values(), *exercises.values()]
        links: list[Link] = [*introduction.links, *glossary.links, *(link for page in pages for link in page.links)]
        files = {link.target for link in links if link.kind == "file"}
        course = Course(
            folder=self.folder,
            title=introduction.title or self.folder.name,
            introduction=introduction.html,
            language=introduction.language,
            lessons=lessons,
            exercises=exercises,
            glossary=glossary.terms,
            files=frozenset(name for name in files if is_published(self.folder, name)),
            problems=(),
        )
        problems = {*self._problems, *broken_links(course, [*links, *see_links(course)])}
        return replace(course, problems=tuple(sorted(problems)))

    def _lessons(self, language: str) -> dict[str, Lesson]:
        lessons: dict[str, Lesson] = {}
        part = ""
        for path in layout.misnamed_lessons(self.folder):
            message = "This file is left out of the course, since its name ends in `.txt`."
            self._problems.append(Problem(path, 1, message, f"Rename it to {path.stem}."))
        for path in layout.lesson_paths(self.folder):
            lesson_id = layout.lesson_id(path)
            if lesson_id in lessons:
                message = f"The id `{lesson_id}` already belongs to {lessons[lesson_id].path.name}."
                self._problems.append(Problem(path, 1, message, "Rename one of the files; numbers do not count."))
            elif self._is_id(lesson_id, path):
                lesson = self._part(read_lesson, path, path.with_suffix(".py"))
                part = lesson.part or part
                number = len(lessons) + 1
                lessons[lesson_id] = replace(lesson, number=number, part=part, language=lesson.language or language)
        return lessons

    def _exercises(self, lessons: dict[str, Lesson]) -> dict[str, CourseExercise]:
        """In the order in which lessons embed them, and then the rest."""
        folders = [path for path in layout.exercise_folders(self.folder) if self._is_id(path.name, path)]
        unplaced = {path.name: exercise for path in folders if (exercise := self._part(read_exercise, path))}
        placed = {
            exercise_id: replace(unplaced.pop(exercise_id), lesson_id=lesson.id)
            for lesson in lessons.values()
            for exercise_id in lesson.exercise_ids
            if exercise_id in unplaced
        }
        return placed | unplaced

    def _is_id(self, text: str, path: Path) -> bool:
        if not (valid := layout.is_id(text)):
            self._problems.append(Problem(path, 1, f"`{text}` cannot be an id.", f"Rename it. {layout.ID_RULE}"))
        return valid

    def _part(self, read: Callable[[Path, Path, list[Problem]], Part], path: Path, *companions: Path) -> Part:
        now, cached = stamps(path, *companions) + self._helpers, self._cache.get(path)
        if not cached or cached.stamps != now:
            problems: list[Problem] = []
            fresh = read(self.folder, path, problems)
            if problems and cached and cached.is_sound:
                cached = _CachedPart(now, cached.part, problems, is_sound=True)
            else:
                cached = _CachedPart(now, fresh, problems, is_sound=not problems)
            self._cache[path] = cached
        self._problems += cached.problems
        part: Part = cached.part
        return part
