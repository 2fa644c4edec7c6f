"""Relays the model's answer as lines of JSON: {"thinking"} and {"text"} many times, then {"done"} or {"error"}."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain

import msgspec
from flask import Response
from werkzeug.exceptions import ServiceUnavailable

from course_app.platform.settings import Settings
from course_app.platform.words import say
from course_app.tutor.endpoint import loggable, stream_answer
from course_app.tutor.stream import EndpointError, Piece, Signal
from graders.words.locales import current_locale, reading_in
from graders.words.templates import translatable

log = logging.getLogger(__name__)

# Each answer holds one of the server's threads, and a slow model must leave enough for pages and submissions.
ANSWERS_AT_ONCE = 16
_free_threads = threading.BoundedSemaphore(ANSWERS_AT_ONCE)

_CUT = translatable("This answer was cut short. Ask the tutor to go on, or ask a narrower question.")
_NOT_BEGUN = translatable("The model was stopped before it began to answer. Ask a narrower question.")
_INTERRUPTED = translatable("The tutor's answer was interrupted. Ask again.")


def stream_to_learner(settings: Settings, messages: list[dict[str, str]]) -> Response:
    """Waits for the first piece, so that an endpoint that is down gives a 503 and not an empty stream."""
    if not _free_threads.acquire(blocking=False):
        raise ServiceUnavailable(say("The tutor is busy with other learners. Ask again in a moment."), retry_after=10)
    with ExitStack() as cleanup:
        cleanup.callback(_free_threads.release)
        pieces = cleanup.enter_context(closing(stream_answer(settings, messages)))
        try:
            first = next(pieces)
        except EndpointError as error:
            _log(error, settings)
            message = say("The tutor's model is not answering. Grading and explanations still work.")
            raise ServiceUnavailable(message, retry_after=30) from error
        events = _events(chain([first], pieces), settings, current_locale())
        response = Response(events, mimetype="application/x-ndjson")
        response.headers["X-Accel-Buffering"] = "no"  # Otherwise nginx holds the words back until the end.
        response.call_on_close(cleanup.pop_all().close)
        return response


def _events(pieces: Iterator[Piece], settings: Settings, locale: str) -> Iterator[bytes]:
    """Runs after the request has ended, so it is told the reader's locale."""
    has_begun = False
    try:
        for piece in pieces:
            match piece:
                case str():
                    has_begun = True
                    yield _event(text=piece)
                case Signal.THINKING:  # Sending each one keeps proxies waiting, and reveals a learner who has left.
                    yield _event(thinking=True)
                case Signal.CUT if has_begun:
                    yield _error(_CUT, locale)
                    return
                case Signal.CUT:
                    _log(EndpointError("a token limit or a content filter stopped it before its answer"), settings)
                    yield _error(_NOT_BEGUN, locale)
                    return
    except EndpointError as error:
        _log(error, settings)
        yield _error(_INTERRUPTED, locale)
    else:
        yield _event(done=True)


def _error(message: str, locale: str) -> bytes:
    with reading_in(locale):
        return _event(error=say(message))


def _event(**fields: object) -> bytes:
    return msgspec.json.encode(fields) + b"\n"


def _log(error: EndpointError, settings: Settings) -> None:
    log.warning("tutor endpoint failed", extra={"cause": loggable(error, settings)})
