"""Ways in and out: sign-up, sign-in, sign-out and one-time links."""

from flask import Blueprint, Flask, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from course_app.accounts import account_views, links, locale_choice, logins, users
from course_app.accounts.logins import current_user, login_required
from course_app.accounts.models import User
from course_app.accounts.next_page import next_page
from course_app.accounts.rules import MIN_PASSWORD
from course_app.accounts.throttle import throttle_passwords, throttle_sign_ups
from course_app.platform.csrf import csrf_token, for_any_account
from course_app.platform.forms.refusals import Refused, form_on
from course_app.platform.limits import limiter
from course_app.platform.settings import current_settings
from course_app.platform.words import say
from graders.words.templates import translatable

blueprint = Blueprint("accounts", __name__, template_folder="templates")
account_views.add_routes(blueprint)
locale_choice.add_routes(blueprint)

DEAD_LINK = translatable("This link has been used, has expired or was replaced. Ask for a new one.")


def register(app: Flask) -> None:
    logins.identify_users(app)
    app.jinja_env.globals["MIN_PASSWORD"] = MIN_PASSWORD
    app.add_template_global(next_page)
    app.register_blueprint(blueprint)


@blueprint.get("/sign-up")
def sign_up() -> ResponseReturnValue:
    if current_settings().signup == "code":
        return redirect(url_for("classes.join", next=next_page()))
    if current_user.is_authenticated and request.method == "GET":
        return redirect(next_page())
    if current_settings().passwords == "off":
        return redirect(url_for(".sign_in", next=next_page()))
    return render_template("accounts/sign_up.html")


@blueprint.post("/sign-up")
@throttle_sign_ups
@form_on(sign_up)
def create_account() -> ResponseReturnValue:
    if current_settings().signup == "code":
        abort(403, say("Signing up here needs a class code."))
    logins.sign_in(users.sign_up(request.form["email"], request.form["name"], request.form["password"]))
    return redirect(next_page())


@blueprint.get("/sign-in")
def sign_in() -> ResponseReturnValue:
    return render_template("accounts/sign_in.html")


@blueprint.post("/sign-in")
@for_any_account
@throttle_passwords
@form_on(sign_in)
def start_login() -> ResponseReturnValue:
    users.require_passwords()
    user = users.authenticate(request.form["email"], request.form["password"])
    if user is None:
        raise Refused("password", say("Wrong address or password."))
    logins.sign_in(user)
    return redirect(next_page())


@blueprint.post("/sign-out")
@for_any_account
@limiter.limit("1000 per hour")  # Each stores a receipt, and a visitor may send this form too.
def sign_out() -> ResponseReturnValue:
    logins.sign_out()
    return redirect("/")


@blueprint.get("/password/<token>")
def password_link(token: str) -> ResponseReturnValue:
    return render_template("accounts/set_password.html", user=link_holder(token))


@blueprint.post("/password/<token>")
@for_any_account
@form_on(password_link)
def set_password(token: str) -> ResponseReturnValue:
    user = link_holder(token)
    links.redeem_password_link(token, user, request.form["password"])
    logins.sign_in(user)
    flash(say("Your password is set."))
    return redirect("/")


@blueprint.get("/setup/<token>")
def first_instructor(token: str) -> ResponseReturnValue:
    _require_setup_link(token)
    return render_template("accounts/first_instructor.html")


@blueprint.post("/setup/<token>")
@for_any_account
@form_on(first_instructor)
def create_first_instructor(token: str) -> ResponseReturnValue:
    _require_setup_link(token)
    form = request.form
    if current_user.is_authenticated and form.get("account") == str(current_user.id):
        links.make_first_instructor(token, current_user)
    else:
        logins.sign_in(links.redeem_first_instructor_link(token, form["email"], form["name"], form["password"]))
    return redirect(url_for("classes.index"))


@blueprint.get("/api/login")
@login_required
def login() -> ResponseReturnValue:
    """Lets an open page use a login that was made in another tab."""
    return {"user": current_user.id, "csrf_token": csrf_token()}


def link_holder(token: str) -> User:
    return links.password_link_holder(token) or abort(404, say(DEAD_LINK))


def _require_setup_link(token: str) -> None:
    if not links.opens_first_instructor(token):
        abort(404, say(DEAD_LINK))
