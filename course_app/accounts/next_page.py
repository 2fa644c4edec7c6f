"""Where to go after signing in."""

import re

from flask import request

# Browsers read "//host" and "/\host" as another site, and drop tabs and newlines before they look.
_LOCAL_PATH = re.compile(r"/(?![/\\])[^\x00-\x1f\x7f]*")


def next_page() -> str:
    """Where the `next` parameter asks to go, if that is on this site, else the outline."""
    wanted = request.values.get("next", "")
    return wanted if _LOCAL_PATH.fullmatch(wanted) else "/"
