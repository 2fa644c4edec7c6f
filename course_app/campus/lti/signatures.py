"""Checking a platform's signature with the keys that it publishes, which it may change at any time."""

import threading
import time
from contextlib import suppress
from typing import Any

from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry
from limits import RateLimitItemPerMinute

from course_app.campus.lti.calls import call
from course_app.campus.lti.keys import ALGORITHM
from course_app.campus.lti.models import Platform
from course_app.platform.forms.refusals import Refused
from course_app.platform.limits import limiter
from course_app.platform.outbox.kinds import NotDelivered
from course_app.platform.words import say
from graders.words.templates import translatable

KEYS_KEPT_SECONDS = 60  # A key that the platform has withdrawn is accepted for no longer than this.
FETCH_SECONDS = 8
EARLY_FETCHES = RateLimitItemPerMinute(30)  # Anyone can send a launch that names an unknown key.

BAD_SIGNATURE = translatable("This launch does not carry a valid signature of the LMS.")
NO_KEYS = translatable(
    "The keys of the LMS could not be read from {url}, so this launch cannot be checked. Try again in a moment."
)

_REGISTRY = JWSRegistry(algorithms=[ALGORITHM], strict_check_header=False)
_keys: dict[str, tuple[KeySet, float]] = {}  # by URL, each with the time until which it is used
_fetching = threading.BoundedSemaphore(6)  # A silent platform must not occupy all of the server's threads.


def signed_claims(platform: Platform, token: str) -> dict[str, Any]:
    keys, until = _keys.get(platform.jwks_url, (None, 0.0))
    if keys and time.monotonic() < until:
        with suppress(Refused):
            return _decode(token, keys)
        if not limiter.limiter.hit(EARLY_FETCHES, "lti-keys", str(platform.id)):
            raise Refused(None, say(BAD_SIGNATURE))
    return _decode(token, _fetch_keys(platform.jwks_url))


def _decode(token: str, keys: KeySet) -> dict[str, Any]:
    try:
        return jwt.decode(token, keys, registry=_REGISTRY).claims
    except (JoseError, ValueError, TypeError):
        raise Refused(None, say(BAD_SIGNATURE)) from None


def _fetch_keys(url: str) -> KeySet:
    if not _fetching.acquire(timeout=FETCH_SECONDS / 2):
        raise Refused(None, say(NO_KEYS, url=url))
    try:
        published: Any = call("GET", url, timeout=FETCH_SECONDS).read(dict[str, Any])
        keys = KeySet.import_key_set(published)
    except (NotDelivered, JoseError, ValueError, LookupError, TypeError):
        raise Refused(None, say(NO_KEYS, url=url)) from None
    finally:
        _fetching.release()
    _keys[url] = keys, time.monotonic() + KEYS_KEPT_SECONDS
    return keys
