"""The pages of each campus system. Sign-on and mail are imported only if they are set up, to keep the start quick."""

from flask import Flask

from course_app.campus.identities import views as identities
from course_app.campus.lti import views as lti
from course_app.platform.settings import Settings


def register(app: Flask) -> None:
    settings: Settings = app.extensions["settings"]
    identities.register(app)
    lti.register(app)
    if settings.oidc_issuer:
        from course_app.campus.sign_on import views as sign_on

        app.register_blueprint(sign_on.blueprint)
    if settings.mail_url:
        from course_app.campus.mail import views as mail

        mail.register(app)
