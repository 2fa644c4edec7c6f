"""Static files that browsers keep."""

import gzip
import hashlib
import mimetypes
import os
from functools import lru_cache
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.security import safe_join

from course_app.platform.compression import accepts_gzip
from course_app.platform.readers_locale import offered_locales
from course_app.platform.settings import PACKAGE
from course_app.platform.words import CATALOGUES, for_scripts

STATIC = PACKAGE / "static"


def serve_assets(app: Flask) -> None:
    """The version is a folder in the URL, not a query, so that modules' relative imports carry it too."""
    files = (path for path in sorted([*STATIC.rglob("*"), *CATALOGUES.files.values()]) if path.is_file())
    current = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:10]

    def static(filename: str, version: str | None = None) -> Response:
        path = safe_join(str(STATIC), filename)
        if path is None or not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
            abort(404)
        return kept(_file_response(Path(path)), version)

    def catalogue(locale: str, version: str) -> Response:
        if locale not in offered_locales():
            abort(404)
        return kept(Response(for_scripts(locale), mimetype="text/javascript"), version)

    def kept(response: Response, version: str | None) -> Response:
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable" if version == current else "no-cache"
        response.add_etag()
        response.make_conditional(request)
        return response

    @app.url_defaults
    def add_version(endpoint: str, values: dict[str, Any]) -> None:
        if endpoint == "static":
            values["version"] = current

    @app.template_global()
    def static_url(filename: str) -> str:
        return f"/assets/{current}/{filename}"

    app.add_url_rule("/assets/<version>/<path:filename>", view_func=static)
    app.add_url_rule("/assets/<version>/catalogues/<locale>.js", view_func=catalogue)
    app.add_url_rule("/static/<path:filename>", view_func=static)


def _file_response(path: Path) -> Response:
    response = Response(mimetype=mimetypes.guess_type(path)[0])
    response.headers.add("Vary", "Accept-Encoding")
    if accepts_gzip():
        response.data = _compressed_file(path, path.stat().st_mtime_ns)
        response.content_encoding = "gzip"
    else:
        response.data = path.read_bytes()
    return response


@lru_cache(maxsize=256)
def _compressed_file(path: Path, _modified: int) -> bytes:
    return gzip.compress(path.read_bytes(), mtime=0)
