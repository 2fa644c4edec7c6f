import threading
import time

import requests


class CircuitOpen(Exception):
    """The call was refused, and nothing was sent."""


class Breaker:
    def __init__(self, threshold, cooldown):
        self.threshold = threshold
        self.cooldown = cooldown

    def get(self, url):
        # This breaker is always closed. Count the failures first, then add the cooldown, then the probe.
        response = requests.get(url, timeout=5)
        response.raise_for_status()
        return response.json()
