"""The signed-in user's own page: password, API tokens, export and deletion."""

from flask import Blueprint, abort, flash, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from course_app.accounts import logins, own_data, tokens, users
from course_app.accounts.forms import render_form
from course_app.accounts.links import site_url
from course_app.accounts.logins import browser_login_required, current_user, login_required
from course_app.accounts.rules import Refused
from course_app.accounts.throttle import throttle_own_password
from course_app.platform.limits import limiter
from course_app.platform.storage.database import db


def add_routes(blueprint: Blueprint) -> None:
    blueprint.get("/account")(account)
    blueprint.post("/account/password")(change_password)
    blueprint.post("/account/tokens")(create_token)
    blueprint.post("/account/tokens/revoke")(revoke_token)
    blueprint.get("/account/export")(export)
    blueprint.post("/account/delete")(delete)


@login_required
def account() -> ResponseReturnValue:
    return _account_page()


@browser_login_required
@throttle_own_password
def change_password() -> ResponseReturnValue:
    try:
        users.confirm_password(current_user, request.form["current"], field="current")
        users.set_password(current_user, request.form["password"])
    except Refused as refusal:
        return _account_page(refusal)
    logins.sign_in(current_user)
    flash("Your password is changed, and every other browser is signed out.")
    return redirect(url_for(".account"))


@browser_login_required
def create_token() -> ResponseReturnValue:
    try:
        secret = tokens.issue_api_token(current_user, request.form["label"])
    except Refused as refusal:
        return _account_page(refusal)
    db.commit()
    return _account_page(new_token=secret)


@browser_login_required
def revoke_token() -> ResponseReturnValue:
    chosen = request.form["id"]
    db.delete(next((token for token in tokens.api_tokens(current_user) if str(token.id) == chosen), None) or abort(404))
    db.commit()
    flash("The token is revoked.")
    return redirect(url_for(".account"))


@login_required
@limiter.limit("10 per minute")
def export() -> ResponseReturnValue:
    return send_file(own_data.export(current_user), as_attachment=True, download_name="retrylab-export.json")


@browser_login_required
@throttle_own_password
def delete() -> ResponseReturnValue:
    try:
        users.confirm_password(current_user, request.form["confirm"], field="confirm")
    except Refused as refusal:
        return _account_page(refusal)
    own_data.delete_account(current_user)
    logins.sign_out()
    flash("Your account and all its work are deleted.")
    return redirect("/")


def _account_page(refusal: Refused | None = None, new_token: str | None = None) -> ResponseReturnValue:
    return render_form(
        "accounts/account.html", refusal, tokens=tokens.api_tokens(current_user), new_token=new_token, site=site_url()
    )
