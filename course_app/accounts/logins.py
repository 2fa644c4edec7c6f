"""Who is making this request, by cookie or by API token, and what they may open."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import ParamSpec, TypeVar, cast

from flask import Flask, abort, g, redirect, request, session, url_for
from werkzeug import Response
from werkzeug.local import LocalProxy

from course_app.accounts.models import Purpose, User
from course_app.accounts.passwords import password_matches
from course_app.accounts.tokens import LIFETIMES, issue_token, live_token, spend_token, token_holder
from course_app.platform.api import bearer_token, wants_json
from course_app.platform.caller import identify_callers
from course_app.platform.csrf import restart_session
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import utc_now
from course_app.platform.words import say
from graders.words.templates import translatable

BY_IDENTITY = "identity"  # the label of a login that a school's system vouched for
JUST_NOW = timedelta(minutes=15)
SIGN_IN_AGAIN = translatable(
    "To confirm that it is you, sign in again through your school, then come back within 15 minutes."
)

P = ParamSpec("P")
R = TypeVar("R")


class Visitor:
    """Someone who is not signed in."""

    is_authenticated = False


# For a visitor, only `is_authenticated` may be read.
current_user = cast(User, LocalProxy(lambda: _user_or_visitor()))


def login_required(view: Callable[P, R]) -> Callable[P, R]:
    @wraps(view)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        if not current_user.is_authenticated:
            abort(_ask_to_sign_in())
        return view(*args, **kwargs)

    return guarded


def browser_login_required(view: Callable[P, R]) -> Callable[P, R]:
    """For changes to the account itself, so that a leaked API token cannot outlive its revocation."""

    @wraps(view)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        if bearer_token() is not None:
            abort(403, say("An API token cannot change the account. Sign in with a browser."))
        return view(*args, **kwargs)

    return login_required(guarded)


def instructor_required(view: Callable[P, R]) -> Callable[P, R]:
    @wraps(view)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        if not current_user.is_instructor:
            abort(403, say("This is for instructors."))
        return view(*args, **kwargs)

    return login_required(guarded)


def sign_in(user: User, *, by_identity: bool = False) -> None:
    """Start a login in this browser. Logins are rows, so ending one ends every copy of its cookie."""
    user.locale = user.locale or session.get("locale")
    sign_out()
    session["login"] = issue_token(Purpose.LOGIN, user, BY_IDENTITY if by_identity else "")
    session.permanent = True


def sign_out() -> None:
    if secret := session.get("login"):
        spend_token(Purpose.LOGIN, secret)
    restart_session()


def came_by_identity_just_now() -> bool:
    login = live_token(Purpose.LOGIN, session.get("login", ""))
    return login is not None and login.label == BY_IDENTITY and utc_now() - login.created_at < JUST_NOW


def confirm_owner(field: str) -> None:
    """Before a change that someone at an unattended browser must not make. The form's `field` holds the password."""
    if came_by_identity_just_now():
        return
    if current_user.password_hash is None:
        raise Refused(None, say(SIGN_IN_AGAIN))
    if not password_matches(current_user.password_hash, request.form.get(field, "")):
        raise Refused(field, say("That is not your password."))


def identify_users(app: Flask) -> None:
    app.config["PERMANENT_SESSION_LIFETIME"] = LIFETIMES[Purpose.LOGIN]
    app.jinja_env.globals.update(current_user=current_user, SIGN_IN_AGAIN=SIGN_IN_AGAIN)
    app.add_template_global(came_by_identity_just_now)
    identify_callers(app, lambda: current_user.id if current_user.is_authenticated else None)


def _user_or_visitor() -> User | Visitor:
    """Looked up on first use, so that a page which never asks works while the database is down."""
    if "caller" not in g:
        user = _identify()
        g.caller, g.user_id = user or Visitor(), user and user.id  # The request's log line reads `user_id`.
        g.account_locale = user and user.locale  # Read now, since a failed write must still be worded.
    return cast(User | Visitor, g.caller)


def _identify() -> User | None:
    # A request with a token skips the CSRF check, so it must never fall back on the cookie.
    if (secret := bearer_token()) is not None:
        return token_holder(Purpose.API, secret)
    return token_holder(Purpose.LOGIN, session["login"]) if "login" in session else None


def _ask_to_sign_in() -> Response:
    if bearer_token() is not None:
        abort(401, say("This API token is unknown or was revoked."))
    if wants_json():
        abort(401, say("Sign in to continue."))
    wanted = request.full_path.removesuffix("?") if request.method == "GET" else None
    return redirect(url_for("accounts.sign_in", next=wanted))
