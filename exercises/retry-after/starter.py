import random
import time
from datetime import UTC
from email.utils import parsedate_to_datetime

import requests

ATTEMPTS = 3
LONGEST_WAIT = 60
RETRY_STATUSES = {429, 503}


def seconds_asked(value):
    """Return the seconds that a Retry-After value asks for, or 0 if it is unreadable or in the past."""
    return 0  # Read seconds and dates here.


def fetch(url):
    """Return the decoded JSON at the URL. Before a retry, wait as long as the server asks."""
    for attempt in range(1, ATTEMPTS + 1):
        response = requests.get(url, timeout=5)
        if response.status_code not in RETRY_STATUSES or attempt == ATTEMPTS:
            response.raise_for_status()
            return response.json()
        time.sleep(1)  # Use the response's Retry-After header here.
