"""The keys with which the site signs. The caller commits.

Platforms keep copies of the public keys. So the newest key is published one rotation before it signs, and the oldest
stays published for one rotation after.
"""

import secrets
import time
from functools import lru_cache
from typing import Any

from joserfc import jwt
from joserfc.jwk import RSAKey
from sqlalchemy import delete, select

from course_app.campus.lti.models import SigningKey
from course_app.platform.storage.database import db

ALGORITHM = "RS256"  # the one that LTI requires
KEY_BITS = 2048
PUBLISHED_KEYS = 3
SIGNATURE_SECONDS = 300


def public_keys() -> dict[str, Any]:
    return {"keys": [_load(pem).as_dict(private=False) for pem in _newest_first()]}


def sign(claims: dict[str, Any]) -> str:
    key, now = _load(_newest_first()[1]), int(time.time())
    # A platform whose clock is a little behind must not take the token for one from the future.
    times = {"iat": now - 5, "exp": now + SIGNATURE_SECONDS, "jti": secrets.token_urlsafe(16)}
    return jwt.encode({"alg": ALGORITHM, "kid": key.kid}, claims | times, key)


def rotate_keys(*, drop_all: bool = False) -> None:
    _newest_first()
    _add_key()
    kept = select(SigningKey.id).order_by(SigningKey.id.desc()).limit(1 if drop_all else PUBLISHED_KEYS)
    db.execute(delete(SigningKey).where(SigningKey.id.not_in(kept)))
    _newest_first()


def _newest_first() -> list[str]:
    """The first use makes the keys, so a site without LTI never has any."""
    while len(pems := list(db.scalars(select(SigningKey.pem).order_by(SigningKey.id.desc())))) < 2:
        _add_key()
    return pems


def _add_key() -> None:
    db.add(SigningKey(pem=RSAKey.generate_key(KEY_BITS).as_pem(private=True).decode()))


@lru_cache(maxsize=2 * PUBLISHED_KEYS)
def _load(pem: str) -> RSAKey:
    key = RSAKey.import_key(pem, {"use": "sig", "alg": ALGORITHM})
    key.ensure_kid()
    return key
