# check: ignores_late_results
# message: after a switch of threads
import threading
import time

import requests


class CircuitOpen(Exception):
    """The call was refused, and nothing was sent."""


class Breaker:
    def __init__(self, threshold, cooldown):
        self.threshold = threshold
        self.cooldown = cooldown
        self.lock = threading.Lock()
        self.failures = 0
        self.opened_at = None  # None while closed
        self.probing = False

    def get(self, url):
        is_probe = self._admit()
        healthy = False
        try:
            response = requests.get(url, timeout=5)
            healthy = response.status_code < 500
        finally:
            self._record(healthy, is_probe)
        response.raise_for_status()
        return response.json()

    def _admit(self):
        """Raise CircuitOpen, or say whether this call is the probe."""
        with self.lock:
            if self.opened_at is None:
                return False
            if self.probing or time.monotonic() < self.opened_at + self.cooldown:
                raise CircuitOpen("The service is failing, so nothing was sent")
            self.probing = True
            return True

    def _record(self, healthy, is_probe):
        if self.opened_at is not None and not is_probe:
            return
        with self.lock:
            self.probing = False
            self.failures = 0 if healthy else self.failures + 1
            self.opened_at = time.monotonic() if self.failures >= self.threshold else None
