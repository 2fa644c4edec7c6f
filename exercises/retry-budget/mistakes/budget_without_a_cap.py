# check: holds_no_more_than_its_capacity
# message: tried again after a 503 on attempt 1. At that moment, the number of tokens should be 0.
import random
import threading
import time

import httpx

ATTEMPTS = 3


def is_temporary(error):
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code == 503
    return isinstance(error, httpx.TransportError)


class Client:
    def __init__(self, capacity, refill):
        self.capacity = capacity
        self.refill = refill
        self.tokens = capacity
        self.lock = threading.Lock()

    def get(self, url):
        for attempt in range(1, ATTEMPTS + 1):
            try:
                response = httpx.get(url, timeout=5).raise_for_status()
            except httpx.HTTPError as error:
                if not is_temporary(error) or attempt == ATTEMPTS or not self._spend():
                    raise
            else:
                self._earn()
                return response.json()
            time.sleep(random.uniform(0.5, 1.5) * 2 ** (attempt - 1))

    def _spend(self):
        with self.lock:
            if self.tokens < 1:
                return False
            self.tokens -= 1
            return True

    def _earn(self):
        with self.lock:
            self.tokens = self.tokens + self.refill
