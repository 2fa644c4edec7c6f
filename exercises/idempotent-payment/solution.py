import random
import ssl
import time
import uuid

import requests

ATTEMPTS = 5
RETRY_STATUSES = {409, 429, 502, 503, 504}
NETWORK_FAULTS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def is_bad_certificate(error):
    """A retry cannot fix this fault. requests wraps it in other errors, so look at the causes."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def pay(url, amount):
    """Charge the amount once, even if that takes several attempts, and return the payment's id."""
    # The key names the payment, so it is made once for each call.
    headers = {"Idempotency-Key": str(uuid.uuid4())}
    for attempt in range(1, ATTEMPTS + 1):
        try:
            # A redirect could turn the POST into a GET, whose answer is not a receipt.
            response = requests.post(url, json={"amount": amount}, headers=headers, timeout=5, allow_redirects=False)
        except NETWORK_FAULTS as error:
            if attempt == ATTEMPTS or is_bad_certificate(error):
                raise
        else:
            if response.status_code == 201:
                return response.json()["id"]
            if response.status_code not in RETRY_STATUSES or attempt == ATTEMPTS:
                raise requests.HTTPError(f"The payment is not confirmed: {response.status_code}", response=response)
        time.sleep(random.uniform(0.5, 1.5) * 2 ** (attempt - 1))
