# The standard library makes the request, and tenacity runs the loop, with full jitter.
import calendar
import http.client
import json
import ssl
import time
import urllib.request
from email.utils import parsedate
from urllib.error import HTTPError

import tenacity

RETRY_STATUSES = {408, 429, 500, 502, 503, 504}
full_jitter = tenacity.wait_random_exponential(multiplier=1, max=30)


def seconds_asked(error):
    value = error.headers.get("Retry-After", "") if isinstance(error, HTTPError) else ""
    try:
        return int(value) if value.isdigit() else calendar.timegm(parsedate(value)) - time.time()
    except (TypeError, ValueError, OverflowError):
        return 0


def is_transient(error):
    if isinstance(error, HTTPError):
        return error.code in RETRY_STATUSES and seconds_asked(error) <= 60
    if isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError):
        return False
    return isinstance(error, OSError | http.client.HTTPException)


@tenacity.retry(
    retry=tenacity.retry_if_exception(is_transient),
    wait=lambda state: max(full_jitter(state), seconds_asked(state.outcome.exception())),
    stop=tenacity.stop_after_attempt(5),
    reraise=True,
)
def fetch_json(url):
    with urllib.request.urlopen(url, timeout=10) as response:
        return json.loads(response.read())
