# check: knows_when_to_stop
# message: returned 0
import random
import time

import requests

ATTEMPTS = 3
NETWORK_FAULTS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def upload(url, file):
    """PUT the rest of the file, and return the size that the server stored."""
    start = file.tell()
    for attempt in range(1, ATTEMPTS + 1):
        # Any attempt may have read some of the file, or all of it.
        file.seek(start)
        try:
            response = requests.put(url, data=file, timeout=5)
        except NETWORK_FAULTS:
            if attempt == ATTEMPTS:
                raise
        else:
            if response.status_code != 503 or attempt == ATTEMPTS:
                return response.json()["size"]
        time.sleep(random.uniform(0.5, 1.5) * 2 ** (attempt - 1))
