"""The application factory: shared plumbing first, then one package for each feature."""

from functools import cache
from importlib import import_module

from flask import Flask, render_template, url_for
from markupsafe import Markup

from course_app.accounts.locale_choice import chosen_locale
from course_app.course.current import whole_course
from course_app.platform.assets import serve_assets
from course_app.platform.base_app import create_base_app
from course_app.platform.compression import compress
from course_app.platform.errors import explain_errors
from course_app.platform.forms.once import accept_forms_once
from course_app.platform.hosts import refuse_bad_hosts
from course_app.platform.limits import limit_rates
from course_app.platform.readers_locale import find_locales_with, follow_readers_locale
from course_app.platform.security import protect
from course_app.platform.settings import Settings
from course_app.platform.words import offer_words

FEATURES = ("operations", "accounts", "reading", "grading", "workbench", "tutor", "classes", "campus")


def create_app(settings: Settings) -> Flask:
    """An app on a migrated database. It holds no open connection, so the process may fork."""
    app = create_base_app(settings)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals["page_url"] = cache(url_for)  # For links that every reader gets, such as the header's.
    app.jinja_env.globals["render_once"] = cache(lambda name, **values: Markup(render_template(name, **values)))
    app.jinja_env.globals["settings"] = settings

    offer_words(app)
    follow_readers_locale(app)
    find_locales_with(app, chosen=chosen_locale, of_course=lambda: whole_course().locales)
    serve_assets(app)
    app.after_request(compress)
    accept_forms_once(app)
    protect(app, settings)
    limit_rates(app, settings)
    explain_errors(app)
    app.wsgi_app = refuse_bad_hosts(app.wsgi_app)  # type: ignore[method-assign, assignment]
    for feature in FEATURES:
        import_module(f"course_app.{feature}.views").register(app)
    app.extensions["engine"].dispose()
    return app
