"""Signing on, and connecting the school's account to one that is already here."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import IntegrityError

from course_app.accounts import logins
from course_app.accounts.links import site_url
from course_app.accounts.logins import browser_login_required, current_user
from course_app.accounts.next_page import next_page
from course_app.accounts.throttle import throttle_own_password
from course_app.campus.identities.claims import Claim, known_account, sign_in_with
from course_app.campus.identities.merging import join_identity
from course_app.campus.sign_on import provider
from course_app.campus.sign_on.admission import may_sign_up, require_allowed_domain
from course_app.campus.sign_on.failures import SignOnFailed, SignOnFailure
from course_app.platform.forms.refusals import Refused, form_on
from course_app.platform.limits import client_address, limiter
from course_app.platform.settings import current_settings
from course_app.platform.storage.database import db
from course_app.platform.words import say

log = logging.getLogger(__name__)
blueprint = Blueprint("sign_on", __name__)

MAX_NEXT_PAGE = 300  # It travels in the cookie.
# Half of the server's threads for pages, so that a silent provider cannot stop the site.
_waiting_places = threading.BoundedSemaphore(8)
_throttle = limiter.shared_limit("3000 per 5 minutes", "sign-on", key_func=client_address)


@blueprint.get("/sign-on")
@_throttle
def start() -> ResponseReturnValue:
    user_id = current_user.id if current_user.is_authenticated else None
    intent = {
        "next": next_page() if len(next_page()) <= MAX_NEXT_PAGE else "/",
        "connect_to": user_id if "connect" in request.args else None,
    }
    ask_again = user_id is not None or "again" in request.args
    with _waiting_for_provider():
        return redirect(provider.start(current_settings(), site_url() + url_for(".back"), intent, ask_again=ask_again))


@blueprint.get("/sign-on/callback")
@_throttle
def back() -> ResponseReturnValue:
    with _waiting_for_provider():
        claim, intent = provider.finish(current_settings(), request.args)
    require_allowed_domain(claim)
    if current_user.is_authenticated and intent["connect_to"] == current_user.id:
        session["signed_on"] = {"claim": asdict(claim) | {"name": None, "email": claim.address}, "at": time.time()}
        return redirect(url_for(".connection"))
    if not (known_account(claim) or may_sign_up(intent["next"])):
        flash(say("You have no account here yet. Enter your class code, or open your invitation, to make one."), "warn")
        return redirect(url_for("classes.join"))
    try:
        sign_in_with(claim)
    except IntegrityError:  # Another tab has just made the account.
        db.rollback()
        sign_in_with(claim)
    db.commit()
    return redirect(intent["next"])


@blueprint.get("/account/sign-on")
@browser_login_required
def connection() -> ResponseReturnValue:
    claim = _proved_claim()
    return render_template("campus/connect.html", claim=claim, other=known_account(claim))


@blueprint.post("/account/sign-on")
@browser_login_required
@throttle_own_password
@form_on(connection)
def connect() -> ResponseReturnValue:
    claim = _proved_claim()
    logins.confirm_owner("current")
    logins.sign_in(join_identity(claim, current_user), by_identity=True)
    flash(say("From now on, your school's account signs you in here."))
    return redirect(url_for("accounts.account"))


@blueprint.errorhandler(SignOnFailed)
def explain(error: SignOnFailed) -> ResponseReturnValue:
    log.warning("sign-on failed", extra={"reason": error.failure.name.lower(), "cause": error.detail})
    headers = {"Refresh": "3", "Retry-After": "3"} if error.failure is SignOnFailure.BUSY else {}
    return render_template("campus/sign_on_failed.html", failure=error.failure), error.failure.status, headers


@blueprint.errorhandler(Refused)
def explain_unusable_subject(_error: Refused) -> ResponseReturnValue:
    return explain(SignOnFailed(SignOnFailure.UNTRUSTED, "The subject is unusable."))


def _proved_claim() -> Claim:
    """Signing in or out clears it, so it belongs to this login."""
    proof = session.get("signed_on")
    if proof is None or time.time() - proof["at"] > logins.JUST_NOW.total_seconds():
        abort(404, say("There is nothing to connect. Start again from your Account page."))
    return Claim(**proof["claim"])


@contextmanager
def _waiting_for_provider() -> Iterator[None]:
    db.commit()  # Give the database's connection back meanwhile.
    if not _waiting_places.acquire(timeout=2):
        raise SignOnFailed(SignOnFailure.BUSY)
    try:
        yield
    finally:
        _waiting_places.release()
