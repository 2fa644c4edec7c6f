"""Which lessons and exercises a course has, and in what order, once it is laid over the courses that it extends."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from course_app.course.model import Lesson, Page
from course_app.course.references import suggestion
from course_app.course.shared_pages import CourseSettings


@dataclass
class Contents:
    lessons: dict[str, Lesson] = field(default_factory=dict)
    exercises: dict[str, Path] = field(default_factory=dict)
    hidden: set[Page] = field(default_factory=set)
    named_parts: dict[Path, str] = field(default_factory=dict)  # by the lesson that names it, even a hidden one

    def add(self, lessons: list[Lesson], exercises: list[Path], settings: CourseSettings) -> list[tuple[str, str]]:
        """Lay one course over what is here. Returns a message and a remedy for each problem in its settings."""
        for lesson in lessons:
            replaced = self.lessons.get(lesson.id)
            self.lessons[lesson.id] = replace(lesson, part=lesson.part or (replaced.part if replaced else ""))
        self.named_parts |= {lesson.path: lesson.part for lesson in lessons if lesson.part}
        self.exercises |= {path.name: path for path in exercises}
        problems = list(self._order(settings.order))
        # Each lesson gets its part now, and keeps it if the lesson before it is later hidden or moved.
        part = ""
        for lesson in self.lessons.values():
            part = lesson.part or part
            self.lessons[lesson.id] = replace(lesson, part=part)
        problems += self._hide(settings.hide, kept={path.name for path in exercises})
        self.hidden -= set(self._pages())
        return problems

    def _order(self, ids: list[str]) -> Iterator[tuple[str, str]]:
        first: dict[str, Lesson] = {}
        for name in ids:
            if name in first:
                yield f"`order` names `{name}` twice.", "Remove one of them."
            elif name in self.lessons:
                first[name] = self.lessons[name]
            else:
                remedy = suggestion(name, self.lessons, "Name a lesson by its id, without its number or `.md`.")
                yield f"`order` names `{name}`, which is not a lesson.", remedy
        self.lessons = first | self.lessons

    def _hide(self, names: list[str], kept: set[str]) -> Iterator[tuple[str, str]]:
        """An exercise goes with the last lesson that embeds it, unless it is one of those to be `kept`."""
        pages, embedded = self._pages(), self._embedded()
        for name in names:
            if not (named := [page for page in pages if name in (page.id, f"{page.kind}s/{page.id}")]):
                remedy = suggestion(name, (page.id for page in pages), "Name one by its id.")
                yield f"`hide` names `{name}`, which is neither a lesson nor an exercise.", remedy
            for page in named:
                self._remove(page)
        for exercise_id in embedded - self._embedded() - kept:
            self._remove(Page("exercise", exercise_id))

    def _remove(self, page: Page) -> None:
        (self.lessons if page.kind == "lesson" else self.exercises).pop(page.id, None)
        self.hidden.add(page)

    def _pages(self) -> list[Page]:
        return [*(Page("lesson", key) for key in self.lessons), *(Page("exercise", key) for key in self.exercises)]

    def _embedded(self) -> set[str]:
        return {exercise_id for lesson in self.lessons.values() for exercise_id in lesson.exercise_ids}
