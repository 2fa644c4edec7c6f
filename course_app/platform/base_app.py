"""An app with settings and a database but no routes, which is all that a command needs."""

from flask import Flask

from course_app.platform.settings import Settings
from course_app.platform.signals import load_listeners
from course_app.platform.storage.database import attach_database, open_database
from course_app.platform.storage.schema import migrate


def create_base_app(settings: Settings) -> Flask:
    app = Flask("course_app", static_folder=None)
    app.extensions["settings"] = settings
    load_listeners()
    engine = open_database(settings.database_url)
    migrate(engine)
    attach_database(app, engine)
    return app
