"""The course that an app serves."""

import threading
from collections.abc import Callable
from functools import cache

from flask import Flask, current_app, g, has_request_context

from course_app.course.live import LiveCourse
from course_app.course.model import Course
from course_app.course.restrictions import Restrictions, restrict
from course_app.course.translation.course import course_in
from course_app.platform.words import CATALOGUES
from graders.words.locales import current_locale

_first_read = threading.Lock()


def attach_course(app: Flask) -> None:
    """The course is read when it is first wanted, so a command that never looks at it does not wait for it."""
    app.extensions["course"] = cache(lambda: LiveCourse(app.extensions["settings"].course))


def live_course(app: Flask = current_app) -> LiveCourse:
    """A server calls this before it forks or listens, and sets `.reload` to follow the files."""
    with _first_read:  # Without the lock, several first requests would each read the course.
        live: LiveCourse = app.extensions["course"]()
    return live


def restrict_readers(app: Flask, restrictions: Callable[[Course], Restrictions | None]) -> None:
    """Name the function that says what is kept from the reader of a request. None means that nothing is."""
    app.extensions["restrictions"] = restrictions


def current_course() -> Course:
    """The course in the reader's locale. In a request, it holds only what its reader may see."""
    if not has_request_context():
        return course_in(whole_course(), current_locale())
    # One request may use several locales, as when it writes a letter to someone else.
    courses: dict[str, Course] = g.setdefault("readers_courses", {})
    if (locale := current_locale()) not in courses:
        translated = course_in(whole := whole_course(), locale)
        restrictions = current_app.extensions["restrictions"](whole)
        courses[locale] = restrict(translated, restrictions) if restrictions else translated
    return courses[locale]


def whole_course() -> Course:
    """For grading, and never for showing. One request sees one course, even while it is being edited."""
    if "course" not in g:
        g.course = live_course().current()
    course: Course = g.course
    return course


def is_model_translated() -> bool:
    """Whether a language model wrote the reader's translation of the interface, or any of the course's."""
    interface = CATALOGUES.of(locale := current_locale())
    return bool(interface and interface.is_by_model) or course_in(whole_course(), locale).is_model_translated


def is_hidden(exercise_id: str) -> bool:
    """Whether the course has this exercise, but keeps it from the reader."""
    return exercise_id in whole_course().exercises and exercise_id not in current_course().exercises
