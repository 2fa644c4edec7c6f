# check: computes_any_wait
# message: limit `n` too
import time

import requests

RETRY_STATUSES = {408, 429, 500, 502, 503, 504}
NETWORK_FAULTS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def is_transient(error):
    if isinstance(error, requests.HTTPError):
        return error.response.status_code in RETRY_STATUSES
    return isinstance(error, NETWORK_FAULTS)


def backoff(n, base, cap):
    """The seconds to wait before retry number n, counting from 0."""
    return min(cap, base * 2**n)


def fetch(url, attempts, base, cap):
    """GET the URL and return its decoded JSON, backing off between attempts."""
    for attempt in range(1, attempts + 1):
        try:
            response = requests.get(url, timeout=5)
            response.raise_for_status()
            return response.json()
        except requests.RequestException as error:
            if attempt == attempts or not is_transient(error):
                raise
        time.sleep(backoff(attempt - 1, base, cap))
