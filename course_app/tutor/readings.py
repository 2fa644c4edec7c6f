"""Where the course teaches what an exercise checks."""

import re

from msgspec import Struct

from course_app.course.model import Course, CourseExercise, Lesson, Section
from graders.model.source import Language
from graders.report.language import clipped

_EXCERPT_CHARACTERS = 280


class SectionPreview(Struct, frozen=True):
    see: str
    lesson: str
    title: str
    excerpt: str


def find_section(course: Course, see: str) -> tuple[Lesson, Section] | None:
    """`see` is "lesson-id#heading-slug", or a lesson's id for its opening."""
    lesson_id, _, slug = see.partition("#")
    if lesson := course.lessons.get(lesson_id):
        return lesson, next((section for section in lesson.sections if section.slug == slug), lesson.sections[0])
    return None


def section_previews(course: Course, exercise: CourseExercise, language: Language) -> dict[str, SectionPreview]:
    """A preview for each check's `see`. The key "" is for checks without one, and has the exercise's own lesson."""
    checks = exercise.spec.checks_in(language)
    targets = {"": exercise.lesson_in(language) or ""} | {check.see: check.see for check in checks if check.see}
    found = {}
    for key, see in targets.items():
        if place := find_section(course, see):
            lesson, section = place
            opening = re.sub(
                "[:\uff1a]$", " …", section.prose.partition("\n")[0]
            )  # A colon led into a list or a snippet.
            excerpt = clipped(opening, _EXCERPT_CHARACTERS)
            found[key] = SectionPreview(see, lesson.title, section.title, excerpt)
    return found
