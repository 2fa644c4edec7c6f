"""Recognising a starter that nobody has touched, whichever locale it was shown in."""

from functools import lru_cache
from pathlib import Path

from course_app.course.model import Course
from course_app.course.translation.comments import translate_comments
from course_app.course.translation.course import translator_for
from graders.model.source import Language


def is_starter(course: Course, exercise_id: str, language: Language, code: str) -> bool:
    exercise = course.exercises[exercise_id]
    starter = exercise.spec.starter_in(language)
    if code == starter or code.count("\n") != starter.count("\n"):
        return code == starter
    paths = course.po_paths[exercise.file.path]
    return any(code == _translated(starter, language, path, locale, course.revision) for locale, path in paths.items())


@lru_cache(maxsize=1024)
def _translated(starter: str, language: Language, path: Path, locale: str, _revision: str) -> str:
    """This reads one file, where the course in that locale would have to be built whole."""
    return translate_comments(starter, language, translator_for(path, locale))
