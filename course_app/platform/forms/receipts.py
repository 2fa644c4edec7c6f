"""Storing the reply to a form, and finding it when the same browser sends the same form again."""

import base64
import hashlib
import json
import zlib
from datetime import timedelta

from cryptography.fernet import Fernet
from flask import Response, request, session
from flask.sessions import session_json_serializer
from sqlalchemy import delete, select

from course_app.platform.forms.models import Receipt
from course_app.platform.storage.database import db, utc_now

# A browser leaves a redirect at once. A page stays in its tab, where a reload sends the form again.
REDIRECT_KEPT = timedelta(hours=1)
PAGE_KEPT = timedelta(days=30)


def receipt_key() -> bytes | None:
    """A secret that differs with the page, with what was entered, and after each sign-in or sign-out.

    None for a request that no page of ours made, such as a script's.
    """
    if "form_key" not in request.form or "browser" not in session:
        return None
    sent = [session["browser"], session.get("period"), request.full_path, sorted(request.form.lists())]
    return hashlib.sha256(json.dumps(sent).encode()).digest()


def store_reply(keys: set[bytes], response: Response) -> None:
    """Keep the response and the session as it now is, under each key. The caller commits."""
    reply = (response.status_code, response.location, response.get_data(as_text=True), dict(session))
    packed = zlib.compress(session_json_serializer.dumps(reply).encode())
    expires_at = utc_now() + (REDIRECT_KEPT if response.location else PAGE_KEPT)
    db.execute(delete(Receipt).where(Receipt.expires_at < utc_now()))
    for key in keys:
        encrypted = _cipher(key).encrypt(packed).decode()
        db.add(Receipt(digest=_digest(key), encrypted_reply=encrypted, expires_at=expires_at))


def repeat_reply(key: bytes) -> Response | None:
    """The stored response, if there is one. The session becomes the stored one, with its login and its messages."""
    encrypted = db.scalar(select(Receipt.encrypted_reply).filter_by(digest=_digest(key)))
    if encrypted is None:
        return None
    packed = _cipher(key).decrypt(encrypted)
    status, location, page, stored_session = session_json_serializer.loads(zlib.decompress(packed).decode())
    session.clear()
    session.update(stored_session)
    return Response(page, status, {"Location": location} if location else {})


def _digest(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()


def _cipher(key: bytes) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(key))
