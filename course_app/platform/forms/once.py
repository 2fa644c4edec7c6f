"""A form takes effect once, and every copy of it gets the same reply.

Each page puts a random `form_key` in its forms. The view of a form never commits: its changes are committed here, in
one transaction with a receipt that holds its reply. A later copy finds the receipt and is not run. A copy that runs at
the same moment either fails on the first one's changes or fails to insert the same receipt, and then finds it too.
"""

import secrets
from collections.abc import Callable
from copy import deepcopy
from functools import partial

from flask import Flask, Response, abort, after_this_request, g, make_response, request, session
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import IntegrityError, NoResultFound
from sqlalchemy.orm.exc import ObjectDeletedError, StaleDataError

from course_app.platform.caller import forget_caller
from course_app.platform.forms.receipts import receipt_key, repeat_reply, store_reply
from course_app.platform.storage.database import db
from course_app.platform.words import say

# How a request learns that another has changed its rows since it read them.
LOST_RACE = (IntegrityError, NoResultFound, ObjectDeletedError, StaleDataError)


def accept_forms_once(app: Flask) -> None:
    """Call this before adding any guard: the first copy may have ended the login, or deleted what a guard looks for."""
    app.add_template_global(form_key)
    app.before_request(_answer_copy)
    app.dispatch_request = partial(_run_and_commit, app.dispatch_request)  # type: ignore[method-assign]


def form_key() -> str:
    return str(g.setdefault("form_key", secrets.token_urlsafe(16)))


def _is_form() -> bool:
    return request.method == "POST" and not request.path.startswith("/api/") and not request.routing_exception


def _answer_copy() -> Response | None:
    if not _is_form() or (key := receipt_key()) is None:
        return None
    if reply := repeat_reply(key):
        return reply
    after_this_request(partial(_prefer_stored_reply, key))
    return None


def _prefer_stored_reply(key: bytes, response: Response) -> Response:
    """If this request was turned away, the cause may be a copy that has committed in the meantime."""
    if "form_is_committed" in g or response.status_code >= 500:
        return response
    return repeat_reply(key) or response


def _run_and_commit(run_view: Callable[[], ResponseReturnValue]) -> ResponseReturnValue:
    if not _is_form():
        return run_view()
    key_before, session_before = receipt_key(), deepcopy(dict(session))
    try:
        response = make_response(run_view())
        if response.status_code < 400:
            # If the form signed someone in or out, a copy may come with either the old cookie or the new one.
            if keys := {key for key in (key_before, receipt_key()) if key}:
                store_reply(keys, response)
            db.commit()
            g.form_is_committed = True
        return response
    except Exception as error:
        # Nothing was saved, so the cookie must carry no new login and no message of success.
        session.clear()
        session.update(session_before)
        db.rollback()
        forget_caller()
        if isinstance(error, LOST_RACE):
            abort(409, say("Someone changed this at the same moment, so nothing was saved. Go back and try again."))
        raise
