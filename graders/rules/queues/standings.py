"""Where a task stands by the rules, whatever its row says."""

import math

from msgspec import Struct
from msgspec.structs import replace

from graders.authoring.record import Request
from graders.rules.queues.cases import TaskState
from graders.rules.queues.terms import Terms

TOLERANCE = 1  # Code may store its times in whole seconds.
MOST_JITTER = 1.5


class TaskStanding(Struct, frozen=True):
    state: TaskState
    attempts: int
    # It becomes due between these times. For a running task, both are the end of its lease.
    earliest: float = math.inf
    latest: float = math.inf
    attempt: Request | None = None  # its latest, if that was made in this run

    def may_be_due(self, at: float) -> bool:
        return at > self.earliest - TOLERANCE

    def must_be_due(self, at: float) -> bool:
        return at >= self.latest + TOLERANCE

    def taken(self, terms: Terms, at: float, attempt: Request | None = None) -> "TaskStanding":
        lease_end = at + (terms.lease or math.inf)
        return TaskStanding("running", self.attempts + 1, lease_end, lease_end, attempt)

    def outcomes(self, terms: Terms, attempt: Request) -> "list[TaskStanding]":
        """If a status came and its body broke off, code may go by either the fault or the status."""
        statuses = [attempt.status] if attempt.outcome == "response" else dict.fromkeys([None, attempt.status])
        return [self._after(terms, status, attempt.ended) for status in statuses]

    def _after(self, terms: Terms, status: int | None, at: float) -> "TaskStanding":
        if status and 200 <= status < 300:
            return self.finished("done")
        if (wait := terms.wait_after(self.attempts, status)) is None:
            return self.finished("failed")
        return replace(self, state="pending", earliest=at + wait, latest=at + MOST_JITTER * wait)

    def finished(self, state: TaskState) -> "TaskStanding":
        return replace(self, state=state, earliest=math.inf, latest=math.inf)
