"""Compressed replies."""

import gzip
import struct
import zlib
from functools import lru_cache

from flask import Response, g, request
from werkzeug.http import parse_accept_header

COMPRESSIBLE = {"text/html", "text/css", "text/javascript", "text/csv", "application/json", "image/svg+xml"}
WORTH_COMPRESSING_BYTES = 1024
_QUICKEST = 1  # the level for what differs in every reply
_GZIP_HEADER = gzip.compress(b"", mtime=0)[:10]


def compress_once(part: str) -> None:
    """Names a long part of this reply that many readers get, such as a lesson's text."""
    g.shared_part = part


def compress(response: Response) -> Response:
    sent_as_it_comes = response.is_streamed or response.direct_passthrough
    if sent_as_it_comes or response.content_encoding or response.mimetype not in COMPRESSIBLE:
        return response
    response.headers.add("Vary", "Accept-Encoding")
    if accepts_gzip() and len(body := response.get_data()) >= WORTH_COMPRESSING_BYTES:
        shared = g.get("shared_part")
        response.data = _around(body, *_compressed(shared)) if shared else gzip.compress(body, _QUICKEST, mtime=0)
        response.content_encoding = "gzip"
    return response


def accepts_gzip() -> bool:
    return _lists_gzip(request.headers.get("Accept-Encoding"))


def _around(body: bytes, shared: bytes, compressed: bytes) -> bytes:
    """A gzip file (RFC 1952). After a full flush nothing refers to earlier bytes, so other blocks can be put there."""
    before, found, after = body.partition(shared)
    own = zlib.compressobj(_QUICKEST, wbits=-zlib.MAX_WBITS)
    blocks = [
        own.compress(before),
        own.flush(zlib.Z_FULL_FLUSH),
        found and compressed,
        own.compress(after),
        own.flush(),
    ]
    return b"".join([_GZIP_HEADER, *blocks, struct.pack("<II", zlib.crc32(body), len(body))])


@lru_cache(maxsize=512)
def _compressed(part: str) -> tuple[bytes, bytes]:
    plain, packer = part.encode(), zlib.compressobj(wbits=-zlib.MAX_WBITS)
    return plain, packer.compress(plain) + packer.flush(zlib.Z_FULL_FLUSH)


@lru_cache(maxsize=32)
def _lists_gzip(header: str | None) -> bool:
    return parse_accept_header(header)["gzip"] > 0
