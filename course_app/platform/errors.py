"""Every error as a plain message: JSON for the API, a page for the browser."""

import logging

from flask import Flask, Response, jsonify, make_response, render_template, request
from flask_limiter import RateLimitExceeded
from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from course_app.platform.api import wants_json
from course_app.platform.limits import seconds_until_allowed
from course_app.platform.readers_locale import known_locale, readers_locale
from course_app.platform.words import say
from graders.words.locales import reading_in
from graders.words.templates import translatable

log = logging.getLogger(__name__)

# By status: a page's title, and its message if the view gave none of its own. Werkzeug's are only in English.
WORDING = {
    400: (translatable("Bad Request"), translatable("The request is not complete or not valid.")),
    401: (translatable("Not Signed In"), translatable("Sign in to continue.")),
    403: (translatable("Forbidden"), translatable("Your account may not open this.")),
    404: (translatable("Not Found"), translatable("There is nothing at this address.")),
    405: (translatable("Method Not Allowed"), translatable("This address does not take that kind of request.")),
    413: (translatable("Too Large"), translatable("The request is too large.")),
    429: (translatable("Too Many Requests"), translatable("Try again in a moment.")),
    500: (
        translatable("Internal Server Error"),
        translatable("Something broke on our side. The error has been logged."),
    ),
    503: (translatable("Service Unavailable"), translatable("Try again in a moment.")),
}
OTHER_WORDING = (translatable("This could not be done"), translatable("The request was refused."))
_TOO_MANY = translatable("Too many requests: the limit is {limit} in {period} s. Try again in {wait} s.")
_CANNOT_READ = translatable("The database is busy, full or out of reach. Try again in a moment.")
_CANNOT_WRITE = translatable(
    "The database is busy, full or out of reach, so this may not have been saved. Try again in a moment."
)


def explain_errors(app: Flask) -> None:
    app.register_error_handler(HTTPException, _explain)
    app.register_error_handler(RateLimitExceeded, _explain_rate_limit)
    app.register_error_handler(OperationalError, _explain_database_outage)
    app.register_error_handler(PoolTimeout, _explain_database_outage)


def _explain(error: HTTPException) -> Response:
    status = error.code or 500
    title, plain = WORDING.get(status, OTHER_WORDING)
    with reading_in(known_locale if status >= 500 else readers_locale):
        message = error.description if "description" in vars(error) else say(plain)
        if wants_json():
            response = jsonify(error=message)
        else:
            response = make_response(render_template("error.html", status=status, title=say(title), message=message))
    response.status_code = status
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _explain_rate_limit(error: RateLimitExceeded) -> Response:
    wait = seconds_until_allowed() or 1
    if not error.limit.error_message:
        error.description = say(
            _TOO_MANY, limit=error.limit.limit.amount, period=error.limit.limit.get_expiry(), wait=wait
        )
    response = _explain(error)
    response.headers["Retry-After"] = str(wait)
    return response


def _explain_database_outage(error: OperationalError | PoolTimeout) -> Response:
    log.error("database unavailable", extra={"cause": str(getattr(error, "orig", error))})
    template = _CANNOT_READ if request.method == "GET" else _CANNOT_WRITE
    with reading_in(known_locale):
        message = say(template)
    return _explain(ServiceUnavailable(message, retry_after=2))
