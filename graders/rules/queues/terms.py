"""The numbers and options that a queue's task lays down."""

from collections.abc import Mapping

from msgspec import Struct


class Terms(Struct, frozen=True, kw_only=True):
    attempts: int
    wait: float  # before the second attempt. Jitter may add half of any wait
    growth: float = 1  # each further wait is so many times the last
    statuses: Mapping[int, float] | None = None  # those to retry, with their own `wait`. None retries them all
    timeout: float = 10
    patience: float = 5
    # With a lease, workers may die. They must then take one task at a time, and send an Idempotency-Key.
    lease: float | None = None
    names_errors: bool = False  # the log must hold each status code, and some text for an exception

    def wait_after(self, attempt: int, status: int | None) -> float | None:
        """The least wait after this attempt failed with a status or a network fault. None if the task has failed."""
        first = self.wait if status is None or self.statuses is None else self.statuses.get(status)
        return None if first is None or attempt >= self.attempts else first * self.growth ** (attempt - 1)
