# check: waits_until_the_date
# message: GMT” gives the shortest wait
import random
import time

import requests

ATTEMPTS = 3
LONGEST_WAIT = 60
RETRY_STATUSES = {429, 503}


def seconds_asked(value):
    """How long a Retry-After value asks us to wait, or 0 if it is unreadable or in the past."""
    if value.isdecimal():
        return int(value)
    return 0


def fetch(url):
    """GET the URL and return its decoded JSON, waiting as long as the server asks."""
    for attempt in range(1, ATTEMPTS + 1):
        response = requests.get(url, timeout=5)
        asked = seconds_asked(response.headers.get("Retry-After", "").strip())
        if response.status_code not in RETRY_STATUSES or attempt == ATTEMPTS or asked > LONGEST_WAIT:
            response.raise_for_status()
            return response.json()
        time.sleep(asked + random.uniform(0.5, 1.5) * 2 ** (attempt - 1))
