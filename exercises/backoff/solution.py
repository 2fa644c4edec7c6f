import time

import requests

RETRY_STATUSES = {408, 429, 500, 502, 503, 504}
NETWORK_FAULTS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def is_transient(error):
    if isinstance(error, requests.HTTPError):
        return error.response.status_code in RETRY_STATUSES
    # An SSLError is also a ConnectionError, but a retry cannot fix a bad certificate.
    return isinstance(error, NETWORK_FAULTS) and not isinstance(error, requests.exceptions.SSLError)


def backoff(n, base, cap):
    """Return the seconds to wait before retry number n, counting from 0."""
    # After 64 doublings, the wait is above any real cap. About 1,024 doublings would overflow a float.
    return min(cap, base * 2 ** min(n, 64))


def fetch(url, attempts, base, cap):
    """Return the decoded JSON at the URL. Wait longer after each failed attempt."""
    for attempt in range(1, attempts + 1):
        try:
            response = requests.get(url, timeout=5)
            response.raise_for_status()
            return response.json()
        except requests.RequestException as error:
            if attempt == attempts or not is_transient(error):
                raise
        time.sleep(backoff(attempt - 1, base, cap))
