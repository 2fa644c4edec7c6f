# check: raises_at_once_on_other_statuses
# message: Attempt 2 came after a 501
import itertools
import random
import time
from datetime import UTC
from email.utils import parsedate_to_datetime

import requests

ATTEMPTS = 5
LONGEST_WAIT = 60
RETRY_STATUSES = {408, 429, *range(500, 600)}
NETWORK_FAULTS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def seconds_asked(response):
    """Return the seconds that Retry-After asks for, or 0 if it is missing, unreadable or in the past."""
    value = response.headers.get("Retry-After", "").strip()
    if value.isascii() and value.isdigit():
        return int(value)
    try:
        date = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return 0
    # One of the three date forms has no time zone. All three mean UTC.
    return max(0, date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time())


def fetch_json(url):
    """Return the decoded JSON at the URL. Retry temporary faults."""
    with requests.Session() as session:
        for attempt in itertools.count(1):
            try:
                response = session.get(url, timeout=5)
            except NETWORK_FAULTS:
                if attempt == ATTEMPTS:
                    raise
                least_wait = 0
            else:
                least_wait = seconds_asked(response)
                if response.status_code not in RETRY_STATUSES or attempt == ATTEMPTS or least_wait > LONGEST_WAIT:
                    response.raise_for_status()
                    return response.json()
            # Adding jitter makes clients that got the same Retry-After retry at different times.
            time.sleep(least_wait + random.uniform(0.5, 1.5) * 2 ** (attempt - 1))
