"""For commands that work on the site's database."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import OperationalError

from course_app.cli import CannotRun
from course_app.course.current import attach_course
from course_app.platform.base_app import create_base_app
from course_app.platform.forms.refusals import Refused
from course_app.platform.settings import Settings


@contextmanager
def open_site() -> Iterator[None]:
    """Inside, `db`, `current_settings()` and `current_course()` work as they do in a request."""
    try:
        app = create_base_app(Settings.from_env())
        attach_course(app)
        try:
            with app.app_context():
                yield
        finally:
            app.extensions["engine"].dispose()  # SQLite then moves its log into the database's file.
    except Refused as refusal:
        raise CannotRun(refusal.message) from refusal
    except OperationalError as error:
        raise CannotRun(f"The database cannot be used: {error.orig}") from error
