"""Refusing a form: its page comes back with the reason, and with everything that was entered."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Response, g, make_response
from flask.typing import ResponseReturnValue

from course_app.platform.storage.database import db

View = Callable[..., ResponseReturnValue]


class Refused(ValueError):
    """What the user asked for cannot be done. `field` names the input at fault, or is None if no one input is."""

    def __init__(self, field: str | None, message: str) -> None:
        super().__init__(message)
        self.field, self.message = field, message


def form_on(page: View) -> Callable[[View], View]:
    """Marks the view of a form that `page` shows. If the view raises `Refused`, that page is the reply.

    Templates read the refusal as `g.refusal`. The macros of forms.html then show it, and fill the form in again.
    """
    page_arguments = inspect.signature(page).parameters

    def decorate(view: View) -> View:
        @wraps(view)
        def refusable(**arguments: Any) -> ResponseReturnValue:
            try:
                return view(**arguments)
            except Refused as refusal:
                return _refuse(refusal, page, {name: arguments[name] for name in arguments if name in page_arguments})

        return refusable

    return decorate


def _refuse(refusal: Refused, page: View, arguments: dict[str, Any]) -> Response:
    db.rollback()
    g.refusal = refusal
    return make_response(page(**arguments), 422)
