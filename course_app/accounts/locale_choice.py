"""The locale that a reader has chosen. An account keeps it, and a visitor's browser does."""

from flask import Blueprint, abort, g, redirect, render_template, request, session
from flask.typing import ResponseReturnValue

from course_app.accounts.logins import current_user
from course_app.accounts.next_page import next_page
from course_app.platform.csrf import for_any_account
from course_app.platform.limits import limiter
from course_app.platform.readers_locale import offered_locales
from course_app.platform.words import say


def add_routes(blueprint: Blueprint) -> None:
    blueprint.get("/language")(locales)
    blueprint.post("/language")(choose_locale)


def chosen_locale() -> str | None:
    chosen: str | None = g.account_locale if current_user.is_authenticated else session.get("locale")
    return chosen


def locales() -> ResponseReturnValue:
    return render_template("accounts/locales.html", offered=offered_locales(), chosen=chosen_locale())


@for_any_account
@limiter.limit("1000 per hour")  # Each stores a receipt, and a visitor may send this form too.
def choose_locale() -> ResponseReturnValue:
    """An empty choice goes back to following the browser."""
    locale = request.form["locale"] or None
    if locale and locale not in offered_locales():
        abort(400, say("This site is not offered in that language."))
    if current_user.is_authenticated:
        current_user.locale = locale
    else:
        session["locale"], session.permanent = locale, True
    return redirect(next_page())
