"""The locale of a request: the one that its reader chose, else the browser's, else the course's own."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, current_app, g, has_request_context, request
from werkzeug.http import parse_accept_header

from course_app.platform.words import CATALOGUES
from graders.words.locales import ENGLISH, closest, reading_in

_HEADER_CHARACTERS = 200  # Only the first few languages of Accept-Language are read.


def follow_readers_locale(app: Flask) -> None:
    answer = app.wsgi_app

    def answer_in_locale(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with reading_in(cache(readers_locale)):  # A page asks hundreds of times.
            return answer(environ, start_response)

    app.wsgi_app = answer_in_locale  # type: ignore[method-assign]
    app.after_request(_name_locale)


def find_locales_with(
    app: Flask, *, chosen: Callable[[], str | None], of_course: Callable[[], tuple[str, ...]]
) -> None:
    """The platform knows neither accounts nor the course. `of_course` gives the original's locale first."""
    app.extensions.update(chosen_locale=chosen, course_locales=of_course)


def offered_locales() -> tuple[str, ...]:
    """Those of the course and those of the interface. The first is the default."""
    return tuple(dict.fromkeys([*current_app.extensions["course_locales"](), ENGLISH, *CATALOGUES.files]))


def readers_locale() -> str:
    """Found when it is first needed, so that a reply without words never asks the database."""
    if not has_request_context():
        return ENGLISH
    if "locale" not in g:
        chosen = current_app.extensions["chosen_locale"]()
        g.locale = chosen if chosen in offered_locales() else _browsers_locale()
    locale: str = g.locale
    return locale


def known_locale() -> str:
    """For a server error, in which the database may be what failed."""
    return g.get("locale") or _browsers_locale()


def _browsers_locale() -> str:
    return _best(request.headers.get("Accept-Language", "")[:_HEADER_CHARACTERS], offered_locales())


@lru_cache(maxsize=256)
def _best(header: str, offered: tuple[str, ...]) -> str:
    return closest((tag for tag, quality in parse_accept_header(header) if quality), offered) or offered[0]


def _name_locale(response: Response) -> Response:
    if "locale" in g:
        response.headers.add("Content-Language", g.locale)
        response.headers.add("Vary", "Accept-Language")
    return response
