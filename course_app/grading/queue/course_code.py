"""The author's code that a worker grades with, and the record of which version of it the site serves."""

import hashlib
from contextlib import suppress
from typing import NamedTuple, Self

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from course_app.course.model import Course
from course_app.grading.queue.models import ServedCourse
from graders.authoring.exercise import Exercise
from graders.authoring.scenarios import ScenarioFile
from graders.model.errors import AuthorError
from graders.model.source import Language

SERVED_VERSION = select(ServedCourse.version)


class CourseCode(NamedTuple):
    """A copy in memory, which later edits to the files do not change."""

    exercises: dict[str, Exercise]
    scenarios: dict[str, ScenarioFile]  # by lesson id
    version: str  # It leaves out the prose, so that correcting a typo stops no worker.
    languages: frozenset[Language]  # of its exercises and snippets

    @classmethod
    def of(cls, course: Course) -> Self:
        exercises = {exercise.id: exercise.spec for exercise in course.exercises.values()}
        scenarios = {}
        for lesson in course.lessons.values():
            if path := next((snippet.scenarios for snippet in lesson.snippets.values() if snippet.scenarios), None):
                with suppress(AuthorError):  # The course already lists that among its problems.
                    scenarios[lesson.id] = ScenarioFile.read(path)
        parts = [f"{name} {exercise.version}" for name, exercise in exercises.items()]
        parts += [f"{name} {file.source}" for name, file in scenarios.items()]
        parts += [f"{name} {each.name} {each.source}" for name, file in scenarios.items() for each in file.helpers]
        languages = {snippet.language for lesson in course.lessons.values() for snippet in lesson.snippets.values()}
        languages |= {language for exercise in exercises.values() for language in exercise.languages}
        version = hashlib.sha256("\0".join(sorted(parts)).encode()).hexdigest()[:12]
        return cls(exercises, scenarios, version, frozenset(languages))


def publish_version(session: Session, version: str) -> None:
    session.merge(ServedCourse(id=1, version=version))
    with suppress(IntegrityError):  # Another web process, starting at the same moment, was first.
        session.commit()
    session.rollback()
