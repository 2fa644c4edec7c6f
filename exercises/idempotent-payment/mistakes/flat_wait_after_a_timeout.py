# check: backs_off_after_network_faults
# message: After a timeout on each attempt
import random
import time
import uuid

import requests

ATTEMPTS = 5
RETRY_STATUSES = {409, 429, 502, 503, 504}
NETWORK_FAULTS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def pay(url, amount):
    """Charge the amount once, however many attempts it takes, and return the payment's id."""
    # The key names the payment, so it is made once for each call.
    headers = {"Idempotency-Key": str(uuid.uuid4())}
    for attempt in range(1, ATTEMPTS + 1):
        try:
            response = requests.post(url, json={"amount": amount}, headers=headers, timeout=5)
        except requests.ReadTimeout:
            if attempt == ATTEMPTS:
                raise
            time.sleep(random.uniform(0.5, 1))
            continue
        except NETWORK_FAULTS:
            if attempt == ATTEMPTS:
                raise
        else:
            if response.status_code not in RETRY_STATUSES or attempt == ATTEMPTS:
                response.raise_for_status()
                return response.json()["id"]
        time.sleep(random.uniform(0.5, 1.5) * 2 ** (attempt - 1))
