"""What every JSON route shares."""

from typing import TypeVar

import msgspec
from flask import abort, request

from course_app.platform.words import say

T = TypeVar("T")


def wants_json() -> bool:
    return request.path.startswith("/api/") or request.is_json


def bearer_token() -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def read_json(shape: type[T]) -> T:
    """The request's body as `shape`, or a 400 that says what is wrong with it."""
    try:
        return msgspec.json.decode(request.get_data(), type=shape)
    except msgspec.ValidationError as error:
        abort(400, say("The request has the wrong shape: {detail}.", detail=error))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        abort(400, say("The request is not valid JSON, or its text is not whole Unicode: {detail}.", detail=error))
    except RecursionError:
        abort(400, say("The request's JSON is nested too deeply."))
