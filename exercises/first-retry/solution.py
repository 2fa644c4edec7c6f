import time

import requests

ATTEMPTS = 3
RETRY_STATUSES = {408, 429, 500, 502, 503, 504}
NETWORK_FAULTS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def is_transient(error):
    if isinstance(error, requests.HTTPError):
        return error.response.status_code in RETRY_STATUSES
    # An SSLError is also a ConnectionError, but a retry cannot fix a bad certificate.
    return isinstance(error, NETWORK_FAULTS) and not isinstance(error, requests.exceptions.SSLError)


def fetch(url):
    """Return the decoded JSON at the URL. Make up to three attempts."""
    for attempt in range(1, ATTEMPTS + 1):
        try:
            response = requests.get(url, timeout=5)
            response.raise_for_status()
            return response.json()
        except requests.RequestException as error:
            if attempt == ATTEMPTS or not is_transient(error):
                raise
        time.sleep(1)
