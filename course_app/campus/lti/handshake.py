"""The first half of a launch: sending the browser to the platform, and knowing it again when it returns."""

import secrets
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlencode

from flask import current_app, redirect, request
from itsdangerous import BadData, SignatureExpired, URLSafeTimedSerializer
from werkzeug import Response

from course_app.accounts.links import site_url
from course_app.campus.lti.models import Platform
from course_app.platform.forms.refusals import Refused
from course_app.platform.words import say
from graders.words.templates import translatable

HANDSHAKE_SECONDS = 600
EXPIRED = translatable("This launch has expired. Open the link in your LMS again.")
NOT_BEGUN_HERE = translatable(
    "This launch did not begin in this browser, or its cookie was blocked. Open the link in your LMS again. "
    "If that fails too, ask your instructor to make the link open in a new window."
)


class Handshake(NamedTuple):
    platform_id: int
    state: str
    nonce: str


def launch_url() -> str:
    return f"{site_url()}/lti/launch"


def begin(platform: Platform, hints: Mapping[str, str]) -> Response:
    """Each launch has a cookie of its own, so that several tabs can launch at once."""
    handshake = Handshake(platform.id, secrets.token_hex(16), secrets.token_hex(16))
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": launch_url(),
        "state": handshake.state,
        "nonce": handshake.nonce,
    } | {name: hints[name] for name in ("login_hint", "lti_message_hint") if name in hints}
    response = redirect(f"{platform.auth_url}{'&' if '?' in platform.auth_url else '?'}{urlencode(query)}")
    name, options = _cookie(handshake.state)
    response.set_cookie(name, _signer().dumps(handshake), max_age=HANDSHAKE_SECONDS, **options)
    return response


def resume(state: str) -> Handshake:
    """Without this check, a page could sign its visitor in to an account of its own choosing."""
    name, _ = _cookie(state)
    try:
        handshake = Handshake(*_signer().loads(request.cookies.get(name, ""), max_age=HANDSHAKE_SECONDS))
    except SignatureExpired:
        raise Refused(None, say(EXPIRED)) from None
    except BadData:
        raise Refused(None, say(NOT_BEGUN_HERE)) from None
    if handshake.state != state:
        raise Refused(None, say(NOT_BEGUN_HERE))
    return handshake


def end(state: str, response: Response) -> Response:
    name, options = _cookie(state)
    response.delete_cookie(name, **options)
    return response


def _cookie(state: str) -> tuple[str, dict[str, Any]]:
    """It must come back with the platform's POST. Browsers take `SameSite=None` only over HTTPS."""
    if site_url().startswith("https://"):
        return f"__Host-lti-{state}", {"httponly": True, "secure": True, "samesite": "None"}
    return f"lti-{state}", {"httponly": True}


def _signer() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt="lti")
