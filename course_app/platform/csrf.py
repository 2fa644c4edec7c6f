"""Refusing requests that another site makes with a user's cookie.

A page carries a signed token that names the browser and the account that it was made for. So a tab still works after
its user signs in again, and stops working when someone else signs in.
"""

import secrets
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from flask import Flask, abort, current_app, request, session
from itsdangerous import BadData, URLSafeSerializer

from course_app.platform.api import bearer_token, wants_json
from course_app.platform.caller import caller_id
from course_app.platform.words import say

View = TypeVar("View", bound=Callable[..., object])


def refuse_forged_requests(app: Flask) -> None:
    app.extensions["csrf_signer"] = URLSafeSerializer(app.config["SECRET_KEY"], salt="csrf")
    app.before_request(_check_token)
    app.add_template_global(csrf_token)


def csrf_token() -> str:
    return _token(_signer(), session.setdefault("browser", secrets.token_urlsafe(16)), caller_id())


def for_any_account(view: View) -> View:
    """Marks a form, such as sign-out, whose meaning does not depend on who was signed in when its page was made."""
    view.is_for_any_account = True  # type: ignore[attr-defined]
    return view


def sent_by_other_sites(view: View) -> View:
    """Marks a view that another site posts to. It must not act on the session, and must check the sender itself."""
    view.is_sent_by_other_sites = True  # type: ignore[attr-defined]
    return view


def restart_session() -> None:
    """For a sign-in or a sign-out. A new period begins, in which no reply to an earlier form is repeated."""
    browser = session.get("browser")
    session.clear()
    session.update(browser=browser or secrets.token_urlsafe(16), period=secrets.token_urlsafe(16))


def _check_token() -> None:
    if request.method in ("GET", "HEAD", "OPTIONS") or request.routing_exception or bearer_token() is not None:
        return
    if hasattr(current_app.view_functions[request.endpoint or ""], "is_sent_by_other_sites"):
        return
    # A visitor's API call can do no more than any other site could, and an expired login should get the view's 401.
    if request.path.startswith("/api/") and caller_id() is None:
        return
    if _token_fits(request.headers.get("X-CSRFToken") or request.form.get("csrf_token", "")):
        return
    if wants_json() and caller_id() is None:
        abort(401, say("Sign in to continue."))
    abort(403, say("This page is out of date, or the request came from another site. Reload it and try again."))


def _token_fits(token: str) -> bool:
    try:
        browser, user_id = _signer().loads(token)
    except BadData:
        return False
    same_browser = bool(browser == session.get("browser"))
    same_user = user_id is not None and user_id == caller_id()
    if hasattr(current_app.view_functions[request.endpoint or ""], "is_for_any_account"):
        return same_browser or same_user
    return same_browser and (same_user or caller_id() is None)


@lru_cache(maxsize=4096)  # Every page of a browser carries the same token, and most carry it twice.
def _token(signer: URLSafeSerializer, browser: str, user_id: int | None) -> str:
    return signer.dumps([browser, user_id])


def _signer() -> URLSafeSerializer:
    signer: URLSafeSerializer = current_app.extensions["csrf_signer"]
    return signer
