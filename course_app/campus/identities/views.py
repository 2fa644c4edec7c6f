"""Joining another account of one's own to the account that is signed in."""

from urllib.parse import urlsplit

from flask import Blueprint, Flask, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from course_app.accounts import links, logins, users
from course_app.accounts.logins import browser_login_required, current_user
from course_app.accounts.models import User
from course_app.accounts.throttle import throttle_own_password, throttle_passwords
from course_app.accounts.views import link_holder, password_link
from course_app.campus.identities.claims import forget_strangers, identities_of
from course_app.campus.identities.merging import merge_accounts
from course_app.platform.forms.refusals import Refused, form_on
from course_app.platform.words import say

blueprint = Blueprint("identities", __name__, template_folder="../templates")
links.address_reclaimed.connect(forget_strangers)


def register(app: Flask) -> None:
    app.add_template_global(identities_of)
    app.add_template_filter(lambda issuer: urlsplit(issuer).hostname or issuer, "issuer_name")
    app.register_blueprint(blueprint)


@blueprint.get("/account/join")
@browser_login_required
def join() -> ResponseReturnValue:
    return render_template("campus/join_accounts.html")


@blueprint.post("/account/join")
@browser_login_required
@throttle_passwords
@throttle_own_password
@form_on(join)
def join_by_password() -> ResponseReturnValue:
    logins.confirm_owner("current")
    other = users.authenticate(request.form["email"], request.form["password"])
    if other is None:
        raise Refused("password", say("Wrong address or password."))
    return _join_with(other)


@blueprint.post("/password/<token>/join")
@browser_login_required
@throttle_own_password
@form_on(password_link)
def join_by_link(token: str) -> ResponseReturnValue:
    other = link_holder(token)
    logins.confirm_owner("current")
    if identities_of(other):  # Someone could send the link to their own account, and then walk into the joined one.
        raise Refused(None, say("Your school signs someone in to that account. If it is you, sign in that way first."))
    links.spend_password_link(token, other)
    return _join_with(other)


def _join_with(other: User) -> ResponseReturnValue:
    """The reply to a request that has proved both accounts."""
    by_identity = logins.came_by_identity_just_now()
    kept = merge_accounts(current_user, other)
    logins.sign_in(kept, by_identity=by_identity)
    flash(say("The two accounts are now one, with the work and the classes of both."))
    return redirect(url_for("accounts.account"))
