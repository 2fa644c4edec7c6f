"""Limits on guessing passwords and on making accounts, wide enough for a whole class behind one address."""

import hashlib
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from flask import request
from werkzeug import Response

from course_app.accounts.rules import normal_email
from course_app.platform.forms.refusals import Refused
from course_app.platform.limits import client_address, limiter
from course_app.platform.words import say

P = ParamSpec("P")
R = TypeVar("R")


def throttle_passwords(view: Callable[P, R]) -> Callable[P, R]:
    """For a form that checks a password and redirects when it is right."""
    for scope, allowance, key, counts in (
        ("guesses-at-account-from-address", "10 per 5 minutes", _account_and_address, _failed),
        # Higher than one address can reach, so that one guesser cannot lock the owner out.
        ("guesses-at-account", "50 per 5 minutes", _account, _failed),
        ("guesses-from-address", "500 per 5 minutes", client_address, _failed),
        # A failure is known only afterwards. This counts on arrival, and so bounds guesses sent all at once.
        ("tries-at-account-from-address", "20 per minute", _account_and_address, None),
    ):
        limit = limiter.shared_limit(
            allowance, scope, key_func=key, methods=["POST"], deduct_when=counts, error_message=_too_many_guesses
        )
        view = limit(view)
    return view


def throttle_own_password(view: Callable[P, R]) -> Callable[P, R]:
    """For a form on which a signed-in user confirms their password."""
    return limiter.shared_limit(
        "10 per 5 minutes", "own-password", deduct_when=_failed, error_message=_too_many_guesses
    )(view)


def throttle_sign_ups(view: Callable[P, R]) -> Callable[P, R]:
    return limiter.shared_limit("1000 per hour", "sign-ups", key_func=client_address, methods=["POST"])(view)


def _too_many_guesses() -> str:
    return say("Too many tries at a password. Wait a few minutes, then try again.")


def _account() -> str:
    """The account whose password is being tried: the one that the form names, else the one that the link is for."""
    try:
        named = normal_email(request.form.get("email", ""))
    except Refused:
        named = request.path
    return hashlib.sha256(named.encode()).hexdigest()


def _account_and_address() -> str:
    return f"{_account()}:{client_address()}"


def _failed(response: Response) -> bool:
    return response.status_code not in (302, 303, 429, 503)
