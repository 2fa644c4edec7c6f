"""The pages of each campus system. Their libraries are slow to import, so each is imported when it is first used."""

from flask import Flask

from course_app.campus.identities import views as identities
from course_app.campus.lti import views as lti


def register(app: Flask) -> None:
    identities.register(app)
    lti.register(app)
