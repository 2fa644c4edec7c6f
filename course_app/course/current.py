"""The course that an app serves."""

import threading
from functools import cache

from flask import Flask, current_app, g

from course_app.course.live import LiveCourse
from course_app.course.model import Course

_first_read = threading.Lock()


def attach_course(app: Flask) -> None:
    """The course is read when it is first wanted, so a command that never looks at it does not wait for it."""
    app.extensions["course"] = cache(lambda: LiveCourse(app.extensions["settings"].course))


def live_course(app: Flask = current_app) -> LiveCourse:
    """A server calls this before it forks or listens, and sets `.reload` to follow the files."""
    with _first_read:  # Without the lock, several first requests would each read the course.
        live: LiveCourse = app.extensions["course"]()
    return live


def current_course() -> Course:
    """One request sees one course, even while it is being edited."""
    if "course" not in g:
        g.course = live_course().current()
    course: Course = g.course
    return course
