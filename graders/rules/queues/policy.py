"""A queue's rules, stated once: they make the cases, and judge every run."""

from collections.abc import Iterable
from functools import partial

from graders.authoring.calls import Plan
from graders.authoring.checks import Case
from graders.authoring.generation import generate
from graders.authoring.messages.recording import sentence
from graders.authoring.record import Run
from graders.authoring.violations import Violation
from graders.model.failures.attempts import WrongTarget
from graders.rules import workers
from graders.rules.queues.cases import Task, queue_case
from graders.rules.queues.replay import replay
from graders.rules.queues.terms import Terms
from graders.rules.races import one_at_a_time
from graders.steps import Step
from graders.words.templates import translatable

# The keys have a table of their own, so that a row of `tasks` is the same for code that makes its own keys.
TASK_KEYS = "CREATE TABLE task_keys (task_id INTEGER PRIMARY KEY, key TEXT NOT NULL);"


class QueuePolicy(Terms, frozen=True, kw_only=True):
    @property
    def tables(self) -> str:
        return workers.tables("lease_until REAL NOT NULL DEFAULT 0") + TASK_KEYS if self.lease else workers.tables()

    def cases(self, *queues: Iterable[Task], calls: "Plan | None" = None, outage: Step | None = None) -> list[Case]:
        """A case for each list of tasks. The first attempt of the run meets `outage`, such as `refuse()`."""
        return generate(partial(queue_case, calls, outage, with_keys=bool(self.lease)), queues)

    def judge(self, run: Run) -> None:
        """Fails at the first request, write or return that departs from the policy."""
        workers.behave(run, timeout=self.timeout, patience=self.patience)
        for request in run.requests:
            if request.target != "/":
                raise Violation(WrongTarget(request.number, request.target, "/"), request)
        for worker in run.calls if self.lease else ():
            one_at_a_time(worker.attempts, sentence(translatable("Send one task at a time.")))
        replay(self, run)
