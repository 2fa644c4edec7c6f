"""The course as one reader may see it. What is kept from them is not in it, so no page or route can show it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from course_app.course.model import Course, CourseExercise, Embed, Lesson, Link, Task
from graders.model.source import Language


@dataclass(frozen=True)
class Access:
    """Which lessons, or which exercises, a reader's classes have opened, and which they have yet to open."""

    opened: frozenset[str] = frozenset()
    unopened: frozenset[str] = frozenset()

    def hides(self, key: str, is_private: bool) -> bool:
        return key not in self.opened and (is_private or key in self.unopened)


@dataclass(frozen=True)
class Restrictions:
    """The defaults are those of a visitor."""

    lessons: Access = Access()
    exercises: Access = Access()
    without_hints: frozenset[str] = frozenset()
    without_tutor: frozenset[str] = frozenset()


@lru_cache(maxsize=256)
def restrict(course: Course, restrictions: Restrictions) -> Course:
    """Readers from whom the same things are kept get the same object, and so share what is cached for it."""
    lessons = frozenset(key for key, each in course.lessons.items() if restrictions.lessons.hides(key, each.is_private))
    private_lessons = {key for key in lessons if course.lessons[key].is_private}
    exercises = frozenset(
        key
        for key, each in course.exercises.items()
        if restrictions.exercises.hides(key, each.is_private or each.lesson_id in private_lessons)
    )
    removed = lessons, exercises, restrictions.without_hints, restrictions.without_tutor
    return _without(course, *removed) if any(removed) else course


@lru_cache(maxsize=64)
def _without(
    course: Course, lessons: frozenset[str], exercises: frozenset[str], hints: frozenset[str], tutor: frozenset[str]
) -> Course:
    shown_lessons = {
        lesson.id: _without_exercises(replace(lesson, number=number), exercises)
        for number, lesson in enumerate((each for each in course.lessons.values() if each.id not in lessons), 1)
    }
    shown_exercises = {
        key: replace(
            each,
            lesson_id=None if each.lesson_id in lessons else each.lesson_id,
            lesson_ids={language: lesson for language, lesson in each.lesson_ids.items() if lesson not in lessons},
            tasks=_without_hints(each.tasks) if key in hints else each.tasks,
            has_tutor=key not in tutor,
        )
        for key, each in course.exercises.items()
        if key not in exercises
    }
    hidden_pages: list[Lesson | CourseExercise] = [*map(course.lessons.__getitem__, lessons)]
    hidden_pages += map(course.exercises.__getitem__, exercises)
    shown_pages: list[Lesson | CourseExercise] = [*shown_lessons.values(), *shown_exercises.values()]
    hidden_links = [link for page in hidden_pages for link in page.links]
    shown_links = [*course.shared_links, *(link for page in shown_pages for link in page.links)]
    # A term or a file that only hidden pages link to is part of them.
    terms = _terms(hidden_links) - _terms(shown_links)
    return replace(
        course,
        lessons=shown_lessons,
        exercises=shown_exercises,
        glossary={slug: term for slug, term in course.glossary.items() if slug not in terms},
        files=course.files - (_files(hidden_links) - _files(shown_links)),
        problems=() if hidden_pages else course.problems,
    )


def _without_hints(tasks: dict[Language, Task]) -> dict[Language, Task]:
    return {language: replace(task, hints=()) for language, task in tasks.items()}


def _without_exercises(lesson: Lesson, hidden: frozenset[str]) -> Lesson:
    return replace(
        lesson,
        blocks=tuple(each for each in lesson.blocks if not (isinstance(each, Embed) and each.exercise_id in hidden)),
        exercise_ids=tuple(key for key in lesson.exercise_ids if key not in hidden),
    )


def _terms(links: Iterable[Link]) -> set[str]:
    return {link.slug for link in links if link.kind == "glossary"}


def _files(links: Iterable[Link]) -> set[str]:
    return {link.target for link in links if link.kind == "file"}
