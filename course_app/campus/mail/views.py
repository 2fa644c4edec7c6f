"""Asking for a letter, and opening the link that verifies an address."""

import hashlib
from collections.abc import Sequence

from flask import Blueprint, Flask, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_limiter import RateLimitExceeded

from course_app.accounts import links
from course_app.accounts.addresses import address_chosen, user_with
from course_app.accounts.logins import browser_login_required, current_user
from course_app.accounts.models import User
from course_app.accounts.rules import normal_email
from course_app.accounts.users import require_passwords, signed_up
from course_app.campus.mail import letters
from course_app.classes.classroom_models import Classroom, Role, Student
from course_app.classes.invitations import students_invited
from course_app.classes.roster import students_of
from course_app.classes.staff import role_in
from course_app.platform.forms.refusals import form_on
from course_app.platform.limits import client_address, limiter
from course_app.platform.outbox.kinds import Kind, register_kind
from course_app.platform.settings import current_settings
from course_app.platform.storage.database import db
from course_app.platform.words import say
from graders.words.templates import Plural

blueprint = Blueprint("mail", __name__)

TO_ONE_ADDRESS = "3 per hour"
_owner_limit = limiter.shared_limit(TO_ONE_ADDRESS, "letters", key_func=lambda: g.letter_key)


def register(app: Flask) -> None:
    for kind in (letters.INVITATION, letters.VERIFICATION, letters.PASSWORD_LINK):
        register_kind(app, kind)
    app.add_template_global(letters.undelivered_invitations)
    app.register_blueprint(blueprint)


@blueprint.get("/forgot-password")
def forgot_password() -> ResponseReturnValue:
    if current_settings().passwords == "off":
        return redirect(url_for("accounts.sign_in"))
    return render_template("campus/forgot_password.html")


@blueprint.post("/forgot-password")
@limiter.limit("100 per hour", key_func=client_address)
@form_on(forgot_password)
def ask_for_password_link() -> ResponseReturnValue:
    require_passwords()
    email = normal_email(request.form["email"])
    _post_within_limit(letters.PASSWORD_LINK, email, user_with(email))
    flash(say("If an account has that address, a link is on its way. One address gets at most three an hour."))
    return redirect(url_for("accounts.account" if current_user.is_authenticated else "accounts.sign_in"))


@blueprint.post("/account/verify")
@browser_login_required
def ask_for_verification() -> ResponseReturnValue:
    if _post_within_limit(letters.VERIFICATION, current_user.email, current_user):
        flash(say("A link is on its way to {email}.", email=current_user.email))
    else:
        flash(say("Three links have been sent within the hour. Look in your spam folder, or try again later."), "warn")
    return redirect(url_for("accounts.account"))


@blueprint.get("/verify/<token>")
@browser_login_required
def verify(token: str) -> ResponseReturnValue:
    """It takes the login too. Otherwise a careless click would verify the account of someone who took the address."""
    if not (links.verify_address(token, current_user) or current_user.is_email_verified):
        abort(
            404,
            say("This link has expired, was replaced, or is for another account. Your Account page sends a new one."),
        )
    db.commit()
    flash(say("Your address, {email}, is verified.", email=current_user.email))
    return redirect(url_for("accounts.account"))


@blueprint.post("/classes/<row:class_id>/invitations/mail")
@browser_login_required
@limiter.limit(TO_ONE_ADDRESS, key_func=lambda: _invitees(), deduct_when=lambda reply: reply.status_code == 302)
def mail_invitations(class_id: int) -> ResponseReturnValue:
    if role_in(current_user, class_id) is not Role.INSTRUCTOR:
        abort(404)
    chosen = request.form.get("student")
    students = [each for each in students_of(db.get_one(Classroom, class_id)) if chosen in (None, str(each.id))]
    _mail_invitations(students)
    return redirect(url_for("classes.teaching.students", class_id=class_id))


def _invitees() -> str:
    return _digest(f"{request.view_args} {request.form.get('student')}")


@students_invited.connect
def _mail_invitations(students: Sequence[Student]) -> None:
    if current_settings().mail_url:
        mailing = Plural("invitations", "Mailing {invitations} invitation.", "Mailing {invitations} invitations.")
        flash(say(mailing, invitations=letters.post_invitations(students)))


@signed_up.connect
@address_chosen.connect
def _verify_new_address(user: User) -> None:
    if current_settings().mail_url and user.address and not user.is_email_verified:
        _post_within_limit(letters.VERIFICATION, user.email, user)


def _post_within_limit(kind: Kind, email: str, user: User | None) -> bool:
    """Counted by address, whoever asks and whether or not it has an account."""
    g.letter_key = _digest(f"{kind.name} {email}")
    try:
        with _owner_limit:
            letters.post_to_owner(kind, user)
    except RateLimitExceeded:
        return False
    return True


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
