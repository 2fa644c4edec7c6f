# This answer uses only the standard library, whose urlopen raises an exception on an error status.
# The last attempt is outside the loop.
import json
import ssl
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import urlopen


def fetch_once(url):
    with urlopen(url, timeout=5) as response:
        return json.load(response)


def fetch(url):
    for _ in range(2):
        try:
            return fetch_once(url)
        except HTTPError as error:
            if error.code not in {408, 429, 500, 502, 503, 504}:
                raise
            error.close()
        except (OSError, HTTPException) as error:
            if isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError):
                raise
        time.sleep(1)
    return fetch_once(url)
