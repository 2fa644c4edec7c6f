import time

import requests

ATTEMPTS = 3
RETRY_STATUSES = {408, 429, 500, 502, 503, 504}


def fetch(url):
    """Return the decoded JSON at the URL. Make up to three attempts."""
    # This makes one attempt, and can wait for ever. Add a timeout, then a loop.
    response = requests.get(url)
    response.raise_for_status()
    return response.json()
