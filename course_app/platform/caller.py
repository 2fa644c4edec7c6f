"""Who sent this request, as far as the platform needs to know. The accounts package supplies the answer."""

from collections.abc import Callable

from flask import Flask, current_app, g


def identify_callers(app: Flask, find_user_id: Callable[[], int | None]) -> None:
    """`find_user_id` may keep what it looks up in `g.caller`."""
    app.extensions["find_user_id"] = find_user_id


def caller_id() -> int | None:
    """The id of the signed-in user, or None for a visitor."""
    user_id: int | None = current_app.extensions["find_user_id"]()
    return user_id


def forget_caller() -> None:
    """After a rollback: the account is looked up again, since another request may have deleted it."""
    g.pop("caller", None)
