"""What the account forms share."""

import re

from flask import render_template, request

from course_app.accounts.rules import Refused
from course_app.platform.storage.database import db

# Browsers read "//host" and "/\host" as another site, and drop tabs and newlines before they look.
_LOCAL_PATH = re.compile(r"/(?![/\\])[^\x00-\x1f\x7f]*")


def next_page() -> str:
    """Where the `next` parameter asks to go, if that is on this site, else the outline."""
    wanted = request.values.get("next", "")
    return wanted if _LOCAL_PATH.fullmatch(wanted) else "/"


def render_form(template: str, refusal: Refused | None = None, **context: object) -> tuple[str, int]:
    """A form, fresh or with the reason why it was refused. A refused form changes nothing."""
    if refusal:
        db.rollback()
    return render_template(template, refusal=refusal, next=next_page(), **context), 422 if refusal else 200
