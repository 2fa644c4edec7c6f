# check: starts_afresh_on_every_call
# message: This was in call
import time

import requests

ATTEMPTS = 3
RETRY_STATUSES = {408, 429, 500, 502, 503, 504}
NETWORK_FAULTS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)

failures = 0


def is_transient(error):
    if isinstance(error, requests.HTTPError):
        return error.response.status_code in RETRY_STATUSES
    return isinstance(error, NETWORK_FAULTS)


def fetch(url):
    """GET the URL and return its decoded JSON, in up to three attempts."""
    global failures
    while True:
        try:
            response = requests.get(url, timeout=5)
            response.raise_for_status()
            return response.json()
        except requests.RequestException as error:
            failures += 1
            if failures >= ATTEMPTS or not is_transient(error):
                raise
        time.sleep(1)
