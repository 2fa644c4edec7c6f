"""Refuses a malformed Host header before Flask sees it, because Flask builds every link from that header."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.exceptions import BadRequest

_LABEL = r"[\w-]{1,63}"
_HOST = re.compile(rf"({_LABEL}(\.{_LABEL})*\.?|\[[0-9a-fA-F:.]+\])(:\d{{1,5}})?", re.ASCII)


def refuse_bad_hosts(app: WSGIApplication) -> WSGIApplication:
    def checked(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        host = environ.get("HTTP_HOST")  # HTTP/1.0, which many health checkers speak, may leave it out.
        if host is None or _is_host(host):
            return app(environ, start_response)
        return BadRequest("The Host header is not a host name with an optional port.")(environ, start_response)

    return checked


def _is_host(text: str) -> bool:
    try:
        return bool(_HOST.fullmatch(text)) and urlsplit(f"//{text}").port != 0
    except ValueError:  # The IPv6 address or the port is impossible.
        return False
