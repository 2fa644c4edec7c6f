"""Every error as a plain message: JSON for the API, a page for the browser."""

import logging

from flask import Flask, Response, jsonify, make_response, render_template, request
from flask_limiter import RateLimitExceeded
from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from course_app.platform.api import wants_json
from course_app.platform.limits import seconds_until_allowed

log = logging.getLogger(__name__)

# In place of Werkzeug's wording, when a view gave no message of its own.
PLAIN_MESSAGES = {
    403: "Your account may not open this.",
    404: "There is nothing at this address.",
    413: "The request is too large.",
    500: "Something broke on our side. The error has been logged.",
}


def explain_errors(app: Flask) -> None:
    app.register_error_handler(HTTPException, _explain)
    app.register_error_handler(RateLimitExceeded, _explain_rate_limit)
    app.register_error_handler(OperationalError, _explain_database_outage)
    app.register_error_handler(PoolTimeout, _explain_database_outage)


def _explain(error: HTTPException) -> Response:
    status, message = error.code or 500, error.description
    if status in PLAIN_MESSAGES and "description" not in vars(error):  # It has only the default of its class.
        message = PLAIN_MESSAGES[status]
    if wants_json():
        response = jsonify(error=message)
    else:
        response = make_response(render_template("error.html", status=status, name=error.name, message=message))
    response.status_code = status
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _explain_rate_limit(error: RateLimitExceeded) -> Response:
    wait = seconds_until_allowed() or 1
    if not error.limit.error_message:
        error.description = f"Too many requests: the limit is {error.limit.limit}. Try again in {wait} s."
    response = _explain(error)
    response.headers["Retry-After"] = str(wait)
    return response


def _explain_database_outage(error: OperationalError | PoolTimeout) -> Response:
    log.error("database unavailable", extra={"cause": str(getattr(error, "orig", error))})
    if request.method == "GET":
        message = "The database is busy, full or out of reach. Try again in a moment."
    else:
        message = "The database is busy, full or out of reach, so this may not have been saved. Try again in a moment."
    return _explain(ServiceUnavailable(message, retry_after=2))
