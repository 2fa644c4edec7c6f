# This uses only the standard library. Every attempt sends the same Request object, with the same key.
import json
import secrets
import ssl
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener


class NoRedirects(HTTPRedirectHandler):
    """A redirect could turn the POST into a GET, so treat it as an error status."""

    def redirect_request(self, *details):
        return None


def is_permanent(error):
    if isinstance(error, HTTPError):
        return error.code not in {409, 429, 502, 503, 504}
    return isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError)


def pay(url, amount):
    headers = {"Content-Type": "application/json", "Idempotency-Key": secrets.token_hex(16)}
    request = Request(url, json.dumps({"amount": amount}).encode(), headers)
    for wait in [0.5, 1, 2, 4, None]:
        try:
            with build_opener(NoRedirects).open(request, timeout=10) as response:
                return json.load(response)["id"]
        except (OSError, HTTPException) as error:
            if wait is None or is_permanent(error):
                raise
        time.sleep(wait)
