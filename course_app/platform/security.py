"""What protects a browser: the cookie's key, CSRF checks and the content security policy."""

import secrets
from contextlib import suppress

from flask import Flask, Request, Response, g, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from sqlalchemy.exc import IntegrityError
from werkzeug.middleware.proxy_fix import ProxyFix

from course_app.platform.csrf import refuse_forged_requests
from course_app.platform.settings import Settings, current_settings
from course_app.platform.storage.database import db
from course_app.platform.storage.models import SiteSecret

MAX_REQUEST_BYTES = 4 * 1024 * 1024  # A roster is the largest thing that anyone sends.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'{nonce}; img-src 'self' data:; connect-src 'self'; "
    "form-action {form_targets}; base-uri 'none'; frame-ancestors {framers}"
)


class CookieSessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return _is_https()

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        # With a session, a static file would vary by cookie, and be fetched again after each sign-in.
        return None if request.path.startswith("/assets/") else super().open_session(app, request)


def protect(app: Flask, settings: Settings) -> None:
    with app.app_context():
        app.secret_key = _cookie_key()
    app.session_interface = CookieSessions()
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        SESSION_COOKIE_NAME="retrylab",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
    )
    refuse_forged_requests(app)
    app.after_request(_add_headers)
    app.add_template_global(csp_nonce)
    if settings.proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=settings.proxies, x_proto=1)  # type: ignore[method-assign]


def csp_nonce() -> str:
    """Lets the editor add its style sheet to this one page."""
    return str(g.setdefault("csp_nonce", secrets.token_urlsafe(16)))


def allow_framing() -> None:
    """Lets any site show this one reply in a frame. It must hold nothing that acts for a signed-in user."""
    g.csp_framers = "*"


def allow_forms_to_leave() -> None:
    """Lets this one page send a form to another site. Browsers apply the policy to every redirect that follows too."""
    g.csp_form_targets = "*"


def _cookie_key() -> str:
    if db.get(SiteSecret, "cookies") is None:
        db.add(SiteSecret(name="cookies", value=secrets.token_hex(32)))
        with suppress(IntegrityError):  # Another process was first, and its key is as good.
            db.commit()
        db.rollback()
    return db.get_one(SiteSecret, "cookies").value


def _add_headers(response: Response) -> Response:
    headers = response.headers
    nonce = f" 'nonce-{g.csp_nonce}'" if "csp_nonce" in g else ""
    form_targets, framers = g.get("csp_form_targets", "'self'"), g.get("csp_framers", "'none'")
    headers.setdefault(
        "Content-Security-Policy", POLICY.format(nonce=nonce, form_targets=form_targets, framers=framers)
    )
    headers.setdefault("Cache-Control", "no-store")  # On a shared computer, Back must not show the last user's work.
    headers.add("X-Content-Type-Options", "nosniff")
    headers.add("Referrer-Policy", "same-origin")
    if _is_https():
        headers.add("Strict-Transport-Security", "max-age=31536000")
    return response


def _is_https() -> bool:
    return request.is_secure or (current_settings().url or "").startswith("https://")
