"""LTI's pages, and its kinds of message."""

from collections.abc import Callable
from datetime import timedelta
from pkgutil import resolve_name

from flask import Flask

from course_app.campus.identities.merging import accounts_merged
from course_app.campus.lti import arrival_views, class_views, platform_views
from course_app.campus.lti.contexts import contexts_of
from course_app.campus.lti.messages import Errand
from course_app.campus.lti.scores import post_scores_of
from course_app.platform.outbox.kinds import Kind, register_kind
from course_app.platform.outbox.models import Message

accounts_merged.connect(post_scores_of)


def register(app: Flask) -> None:
    app.add_template_global(contexts_of, "lms_courses_of")
    for pages in (platform_views, arrival_views, class_views):
        app.register_blueprint(pages.blueprint)
    register_kind(app, Kind(Errand.SCORE, _on_first_use("gradebook:send_score")))
    register_kind(app, Kind(Errand.COLUMN, _on_first_use("gradebook:find_column")))
    register_kind(app, Kind(Errand.ROSTER, _on_first_use("roster:read_roster"), give_up_after=timedelta(days=1)))


def _on_first_use(name: str) -> Callable[[Message], None]:
    return lambda message: resolve_name(f"{__package__}.{name}")(message)
