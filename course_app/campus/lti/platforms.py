"""The platforms that may launch the site. The caller commits."""

import ipaddress
from collections.abc import Sequence
from urllib.parse import urlsplit

from sqlalchemy import select

from course_app.campus.lti.models import Platform
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db
from course_app.platform.words import say


def all_platforms() -> Sequence[Platform]:
    return db.scalars(select(Platform).order_by(Platform.id)).all()


def find_platform(issuer: str, client_id: str | None) -> Platform:
    """A platform need not say which of its client ids it means, as long as it has only one."""
    found = [each for each in all_platforms() if each.issuer == issuer and client_id in (None, each.client_id)]
    if not found:
        raise Refused(None, say("This LMS is not registered here: its issuer or client id is unknown."))
    if len(found) > 1:
        raise Refused(None, say("This LMS is registered here more than once, so its client id must be given."))
    return found[0]


def save_platform(
    issuer: str,
    client_id: str,
    deployments: Sequence[str],
    *,
    auth_url: str,
    token_url: str,
    jwks_url: str,
    audience: str | None = None,
) -> Platform:
    """Saving a known issuer and client id again replaces its addresses and adds deployments. Its classes stay."""
    if not all(text.strip() and text.isprintable() for text in (issuer, client_id, *deployments)):
        raise Refused(
            None, say("An issuer, a client id or a deployment id cannot be empty or hold control characters.")
        )
    for url in (auth_url, token_url, jwks_url):
        require_safe_url(url)
    platform = db.scalar(select(Platform).filter_by(issuer=issuer, client_id=client_id))
    platform = platform or Platform(issuer=issuer, client_id=client_id, deployments=[])
    platform.deployments = list(dict.fromkeys([*platform.deployments, *deployments]))
    platform.auth_url, platform.token_url, platform.jwks_url = auth_url, token_url, jwks_url
    platform.audience = audience or token_url
    db.add(platform)
    return platform


def require_safe_url(url: str) -> None:
    if not is_safe_url(url):
        raise Refused(
            None,
            say("{url} must be a whole https:// address. Plain http:// works only on loopback.", url=repr(url[:200])),
        )


def is_safe_url(url: str) -> bool:
    """Over plain HTTP, anyone on the way could replace the platform's keys or take an access token."""
    try:
        parts = urlsplit(url)
        host = parts.hostname or ""
        if not (host and url.isprintable() and parts.port != 0 and parts.scheme in ("http", "https")):
            return False
        return parts.scheme == "https" or f".{host}".endswith(".localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def origin_of(url: str) -> tuple[str, str | None, int]:
    """For a URL that is safe."""
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
