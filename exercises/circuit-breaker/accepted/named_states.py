# For asyncio, with a name for each state. Tasks switch only at an await, so it needs no lock.
import time

import httpx


class CircuitOpen(Exception):
    """The call was refused, and nothing was sent."""


class Breaker:
    def __init__(self, threshold, cooldown):
        self.threshold, self.cooldown = threshold, cooldown
        self.state, self.failures, self.probe_at = "closed", 0, 0

    async def get(self, url):
        if not httpx.URL(url).host:
            raise httpx.UnsupportedProtocol(f"{url!r} is not a URL")
        if self.state == "open" and time.monotonic() >= self.probe_at:
            self.state = "half-open"
        elif self.state != "closed":
            raise CircuitOpen
        sent_while, healthy = self.state, False
        try:
            async with httpx.AsyncClient(timeout=5) as client:
                response = await client.get(url)
            healthy = not response.is_server_error
        finally:
            if self.state == sent_while:
                self.record(healthy)
        return response.raise_for_status().json()

    def record(self, healthy):
        if healthy:
            self.state, self.failures = "closed", 0
            return
        self.failures += 1
        if self.failures >= self.threshold:
            self.state, self.probe_at = "open", time.monotonic() + self.cooldown
