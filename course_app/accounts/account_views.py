"""The signed-in user's own page: address, password, API tokens, export and deletion."""

from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from course_app.accounts import addresses, logins, own_data, tokens, users
from course_app.accounts.links import site_url
from course_app.accounts.logins import browser_login_required, current_user, login_required
from course_app.accounts.throttle import throttle_own_password
from course_app.platform.forms.refusals import form_on
from course_app.platform.limits import limiter
from course_app.platform.words import say


def add_routes(blueprint: Blueprint) -> None:
    blueprint.get("/account")(account)
    blueprint.post("/account/address")(choose_address)
    blueprint.post("/account/password")(change_password)
    blueprint.post("/account/tokens")(create_token)
    blueprint.post("/account/tokens/revoke")(revoke_token)
    blueprint.get("/account/export")(export)
    blueprint.post("/account/delete")(delete)


@login_required
def account(new_token: str | None = None) -> ResponseReturnValue:
    return render_template(
        "accounts/account.html", tokens=tokens.api_tokens(current_user), new_token=new_token, site=site_url()
    )


@browser_login_required
@form_on(account)
def choose_address() -> ResponseReturnValue:
    addresses.choose_address(current_user, request.form["email"])
    flash(say("From now on, sign in as {address}.", address=current_user.email))
    return redirect(url_for(".account"))


@browser_login_required
@throttle_own_password
@form_on(account)
def change_password() -> ResponseReturnValue:
    logins.confirm_owner("current")
    users.set_password(current_user, request.form["password"])
    logins.sign_in(current_user)
    flash(say("Your password is changed, and every other browser is signed out."))
    return redirect(url_for(".account"))


@browser_login_required
@limiter.limit("100 per day")  # The reply is a whole page, which its receipt keeps.
@form_on(account)
def create_token() -> ResponseReturnValue:
    return account(tokens.issue_api_token(current_user, request.form["label"]))


@browser_login_required
def revoke_token() -> ResponseReturnValue:
    if not tokens.revoke_api_token(current_user, request.form["id"]):
        abort(404, say("You have no such token. It may have been revoked already."))
    flash(say("The token is revoked."))
    return redirect(url_for(".account"))


@login_required
@limiter.limit("10 per minute")
def export() -> ResponseReturnValue:
    return send_file(own_data.export(current_user), as_attachment=True, download_name="retrylab-export.json")


@browser_login_required
@throttle_own_password
@form_on(account)
def delete() -> ResponseReturnValue:
    logins.confirm_owner("confirm")
    own_data.delete_account(current_user)
    logins.sign_out()
    flash(say("Your account and all its work are deleted."))
    return redirect("/")
