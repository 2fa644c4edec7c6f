"""Requests to a platform. Every failure is a `NotDelivered`, which says whether trying again can help."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urljoin

import httpx
import msgspec

from course_app.campus.lti import keys
from course_app.campus.lti.claims import LTI
from course_app.campus.lti.models import Context
from course_app.campus.lti.platforms import is_safe_url, origin_of
from course_app.campus.lti.reasons import Reason
from course_app.platform.outbox.kinds import NotDelivered, TryLater, Undeliverable, retry_after_seconds
from course_app.platform.storage.database import db

T = TypeVar("T")

TIMEOUT_SECONDS = 20
MAX_REPLY_BYTES = 32 * 1024 * 1024  # Moodle sends a whole roster as one page.
MAX_PAGES = 2000
LEAST_PAUSE_SECONDS = 1


class Reply(NamedTuple):
    body: bytes
    next_page: str | None

    def read(self, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(self.body, type=shape, strict=False)  # PHP may send a number as text.
        except (ValueError, RecursionError) as error:
            raise TryLater(Reason.UNREADABLE, str(error)) from error


class _Grant(msgspec.Struct):
    access_token: str
    expires_in: float = 3600


_Access = tuple[str, str, str, str]  # a token URL, a client id, a deployment and a scope
_tokens: dict[_Access, tuple[str, float]] = {}  # each with the time until which it is used
_token_locks: defaultdict[_Access, threading.Lock] = defaultdict(threading.Lock)


def call(method: str, url: str, *, timeout: float = TIMEOUT_SECONDS, **options: Any) -> Reply:
    """Commits first, so that no lock or connection to the database is held while the platform answers."""
    if not is_safe_url(url):
        raise Undeliverable(Reason.UNSAFE_ADDRESS, url)
    db.commit()
    deadline, body = time.monotonic() + timeout, bytearray()
    try:
        with _client().stream(method, url, timeout=timeout, **options) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise TryLater(Reason.UNREADABLE)
                if time.monotonic() > deadline:
                    raise TryLater(Reason.SLOW)
    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
        raise TryLater(Reason.UNREACHABLE, str(error), pause=LEAST_PAUSE_SECONDS) from error
    except httpx.TimeoutException as error:
        raise TryLater(Reason.SLOW) from error
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise TryLater(Reason.UNREACHABLE, type(error).__name__) from error
    if not response.is_success:
        raise _failure(response, bytes(body))
    following = response.links.get("next")
    return Reply(bytes(body), urljoin(url, following["url"]) if following else None)


def call_service(context: Context, scope: str, method: str, url: str, media_type: str, body: object = None) -> Reply:
    access = context.platform.token_url, context.platform.client_id, context.deployment, scope
    headers = {"Authorization": f"Bearer {_access_token(context, access)}"}
    headers["Accept" if body is None else "Content-Type"] = media_type
    try:
        return call(method, url, headers=headers, content=None if body is None else msgspec.json.encode(body))
    except NotDelivered as failure:
        if failure.reason is Reason.FORBIDDEN:  # The platform may have ended the token early.
            _tokens.pop(access, None)
        raise


def pages(context: Context, scope: str, url: str, media_type: str, shape: type[T]) -> Iterator[T]:
    seen, following = set[str](), url
    while following not in seen and len(seen) < MAX_PAGES:
        seen.add(following)
        reply = call_service(context, scope, "GET", following, media_type)
        yield reply.read(shape)
        if reply.next_page is None:
            return
        following = reply.next_page
        if not is_safe_url(following) or origin_of(following) != origin_of(url):
            raise Undeliverable(Reason.UNSAFE_ADDRESS, following)
    raise Undeliverable(Reason.UNREADABLE, following)


def _access_token(context: Context, access: _Access) -> str:
    db.commit()  # Another thread may hold the lock for as long as the platform takes.
    with _token_locks[access]:
        token, until = _tokens.get(access, ("", 0.0))
        if time.monotonic() >= until:
            grant = _ask_for_token(context, scope=access[-1])
            token = grant.access_token
            _tokens[access] = token, time.monotonic() + 0.8 * grant.expires_in
        return token


def _ask_for_token(context: Context, scope: str) -> _Grant:
    platform = context.platform
    parties = {"iss": platform.client_id, "sub": platform.client_id, "aud": platform.audience}
    form = {
        "grant_type": "client_credentials",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": keys.sign(parties | {f"{LTI}deployment_id": context.deployment}),
        "scope": scope,
    }
    try:
        return call("POST", platform.token_url, data=form).read(_Grant)
    except NotDelivered as failure:
        if isinstance(failure, TryLater) and failure.reason is not Reason.FORBIDDEN:
            raise
        # Nothing is wrong with the message, so it waits until the registration has been corrected.
        raise TryLater(Reason.NO_TOKEN, failure.detail, pause=LEAST_PAUSE_SECONDS) from failure


def _failure(response: httpx.Response, body: bytes) -> NotDelivered:
    status, pause = response.status_code, retry_after_seconds(response.headers.get("Retry-After"))
    is_page = "html" in response.headers.get("Content-Type", "")
    detail = f"{status} {response.reason_phrase} {'' if is_page else body[:500].decode(errors='replace')}".strip()
    # Canvas reports its rate limit with a 403.
    if status == 429 or (status == 403 and response.headers.get("X-Rate-Limit-Remaining", "").startswith(("0", "-"))):
        return TryLater(Reason.LIMITED, detail, pause=max(pause, LEAST_PAUSE_SECONDS))
    if status in (401, 403):
        return TryLater(Reason.FORBIDDEN, detail)
    if status in (408, 423, 425) or not response.is_client_error:  # A redirect may lead to a maintenance page.
        return TryLater(Reason.BROKEN, detail, pause=pause)
    return Undeliverable(
        {404: Reason.GONE, 410: Reason.GONE, 409: Reason.NOT_NEWER}.get(status, Reason.REFUSED), detail
    )


@cache
def _client() -> httpx.Client:
    no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
    return httpx.Client(headers={"User-Agent": "RetryLab"}, cookies=no_cookies)
