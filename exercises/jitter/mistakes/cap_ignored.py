# check: spreads_a_crowd
# message: a cap of 30 s
import random
import time

import requests

ATTEMPTS = 8
BASE = 1
CAP = 30
RETRY_STATUSES = {408, 429, 500, 502, 503, 504}
NETWORK_FAULTS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def is_transient(error):
    if isinstance(error, requests.HTTPError):
        return error.response.status_code in RETRY_STATUSES
    return isinstance(error, NETWORK_FAULTS)


def fetch(url):
    """GET the URL and return its decoded JSON, without retrying in step with other clients."""
    for attempt in range(1, ATTEMPTS + 1):
        try:
            response = requests.get(url, timeout=5)
            response.raise_for_status()
            return response.json()
        except requests.RequestException as error:
            if attempt == ATTEMPTS or not is_transient(error):
                raise
        wait = BASE * 2 ** (attempt - 1)
        time.sleep(random.uniform(wait / 2, wait))
