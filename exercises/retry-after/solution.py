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
    if value.isdecimal():
        return int(value)
    try:
        date = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return 0
    if date.tzinfo is None:
        date = date.replace(tzinfo=UTC)
    return max(0, date.timestamp() - time.time())


def fetch(url):
    """Return the decoded JSON at the URL. Before a retry, wait as long as the server asks."""
    for attempt in range(1, ATTEMPTS + 1):
        response = requests.get(url, timeout=5)
        asked = seconds_asked(response.headers.get("Retry-After", "").strip())
        if response.status_code not in RETRY_STATUSES or attempt == ATTEMPTS or asked > LONGEST_WAIT:
            response.raise_for_status()
            return response.json()
        time.sleep(asked + random.uniform(0.5, 1.5) * 2 ** (attempt - 1))
