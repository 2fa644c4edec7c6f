"""Keeping workers to the course that learners see."""

import hashlib
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from course_app.course.model import Course
from course_app.grading.queue.models import ServedCourse

SERVED_VERSION = select(ServedCourse.version)


def grading_version(course: Course) -> str:
    """Covers checks and scenarios but not prose, so that mending a typo strands no worker."""
    parts = [f"{exercise.id} {exercise.spec.version}".encode() for exercise in course.exercises.values()]
    for path in {snippet.scenarios for lesson in course.lessons.values() for snippet in lesson.snippets.values()}:
        if path and path.exists():
            parts.append(path.read_bytes().replace(b"\r\n", b"\n"))
    return hashlib.sha256(b"\0".join(sorted(parts))).hexdigest()[:12]


def publish_version(session: Session, course: Course) -> None:
    session.merge(ServedCourse(id=1, version=grading_version(course)))
    with suppress(IntegrityError):  # Another web process, starting at the same moment, was first.
        session.commit()
    session.rollback()
