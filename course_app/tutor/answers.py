"""Relays the model's answer to the learner as lines of JSON: {"text"} many times, then {"done"} or {"error"}."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain

import msgspec
from flask import Response
from werkzeug.exceptions import ServiceUnavailable

from course_app.platform.settings import Settings
from course_app.tutor.endpoint import EndpointFault, stream_answer

log = logging.getLogger(__name__)

# Each answer holds one of the server's threads, and a slow model must leave enough for pages and submissions.
ANSWERS_AT_ONCE = 16
_places = threading.BoundedSemaphore(ANSWERS_AT_ONCE)


def answer(settings: Settings, messages: list[dict[str, str]]) -> Response:
    """Waits for the first word, so that an endpoint that is down gives a 503 and not an empty stream."""
    if not _places.acquire(blocking=False):
        raise ServiceUnavailable("The tutor is busy with other learners. Ask again in a moment.", retry_after=10)
    with ExitStack() as cleanup:
        cleanup.callback(_places.release)
        pieces = cleanup.enter_context(closing(stream_answer(settings, messages)))
        try:
            first = next(pieces, None)
            if first is None:
                raise EndpointFault("its answer was empty")
        except EndpointFault as fault:
            _log(fault)
            message = "The tutor's model is not answering. Grading and explanations still work."
            raise ServiceUnavailable(message, retry_after=30) from fault
        response = Response(_events(chain([first], pieces)), mimetype="application/x-ndjson")
        response.headers["X-Accel-Buffering"] = "no"  # or nginx holds the words back until the end
        response.call_on_close(cleanup.pop_all().close)
        return response


def _events(pieces: Iterator[str]) -> Iterator[bytes]:
    try:
        for piece in pieces:
            yield _event(text=piece)
    except EndpointFault as fault:
        _log(fault)
        yield _event(error="The tutor's answer broke off. Ask again.")
    else:
        yield _event(done=True)


def _event(**fields: object) -> bytes:
    return msgspec.json.encode(fields) + b"\n"


def _log(fault: EndpointFault) -> None:
    log.warning("tutor endpoint failed", extra={"cause": str(fault)})
