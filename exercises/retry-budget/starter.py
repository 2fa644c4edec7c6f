import random
import ssl
import time

import httpx

ATTEMPTS = 3
PERMANENT_FAULTS = (httpx.UnsupportedProtocol, httpx.DecodingError, ssl.SSLCertVerificationError)


def _is_permanent(error):
    """Whether a retry would fail in the same way."""
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code != 503
    # httpx wraps a bad certificate in a ConnectError, so look at the causes too.
    while error and not isinstance(error, PERMANENT_FAULTS):
        error = error.__cause__ or error.__context__
    return error is not None


class Client:
    def __init__(self, capacity, refill):
        self.capacity = capacity
        self.refill = refill

    def get(self, url):
        # Every call may retry twice, even when all the other calls fail. Make each retry cost a token.
        for attempt in range(1, ATTEMPTS + 1):
            try:
                response = httpx.get(url, timeout=5).raise_for_status()
            except httpx.HTTPError as error:
                if _is_permanent(error) or attempt == ATTEMPTS:
                    raise
            else:
                return response.json()
            time.sleep(random.uniform(0.5, 1.5) * 2 ** (attempt - 1))
