"""Ways in and out: sign-up, sign-in, sign-out and one-time links."""

from flask import Blueprint, Flask, abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf

from course_app.accounts import account_views, links, logins, users
from course_app.accounts.forms import next_page, render_form
from course_app.accounts.logins import current_user, login_required
from course_app.accounts.rules import MIN_PASSWORD, Refused
from course_app.accounts.throttle import throttle_passwords, throttle_sign_ups
from course_app.platform.settings import current_settings

blueprint = Blueprint("accounts", __name__, template_folder="templates")
account_views.add_routes(blueprint)

DEAD_LINK = "This link has been used, has expired or was replaced. Ask for a new one."


def register(app: Flask) -> None:
    logins.identify_users(app)
    app.jinja_env.globals["MIN_PASSWORD"] = MIN_PASSWORD
    app.register_blueprint(blueprint)


@blueprint.route("/sign-up", methods=["GET", "POST"])
@throttle_sign_ups
def sign_up() -> ResponseReturnValue:
    if current_settings().signup == "code":
        if request.method == "POST":
            abort(403, "Signing up here takes a class code.")
        return redirect(url_for("classes.join", next=next_page()))
    if request.method != "POST":
        return redirect(next_page()) if current_user.is_authenticated else render_form("accounts/sign_up.html")
    try:
        user = users.sign_up(request.form["email"], request.form["name"], request.form["password"])
    except Refused as refusal:
        return render_form("accounts/sign_up.html", refusal)
    logins.sign_in(user)
    return redirect(next_page())


@blueprint.route("/sign-in", methods=["GET", "POST"])
@throttle_passwords
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return render_form("accounts/sign_in.html")
    try:
        user = users.authenticate(request.form["email"], request.form["password"])
    except Refused as refusal:
        return render_form("accounts/sign_in.html", refusal)
    if user is None:
        return render_form("accounts/sign_in.html", Refused("password", "Wrong address or password."))
    logins.sign_in(user)
    return redirect(next_page())


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    logins.sign_out()
    return redirect("/")


@blueprint.route("/password/<token>", methods=["GET", "POST"])
def set_password(token: str) -> ResponseReturnValue:
    user = links.password_link_holder(token) or abort(404, DEAD_LINK)
    if request.method != "POST":
        return render_form("accounts/set_password.html", user=user)
    try:
        links.redeem_password_link(token, user, request.form["password"])
    except Refused as refusal:
        return render_form("accounts/set_password.html", refusal, user=user)
    logins.sign_in(user)
    flash("Your password is set.")
    return redirect("/")


@blueprint.route("/setup/<token>", methods=["GET", "POST"])
def first_instructor(token: str) -> ResponseReturnValue:
    if not links.opens_first_instructor(token):
        abort(404, DEAD_LINK)
    if request.method != "POST":
        return render_form("accounts/first_instructor.html")
    form = request.form
    try:
        user = links.redeem_first_instructor_link(token, form["email"], form["name"], form["password"])
    except Refused as refusal:
        return render_form("accounts/first_instructor.html", refusal)
    logins.sign_in(user)
    return redirect(url_for("classes.index"))


@blueprint.get("/api/login")
@login_required
def login() -> ResponseReturnValue:
    """Lets an open page take up a login that was made in another tab."""
    return {"user": current_user.id, "csrf_token": generate_csrf()}
