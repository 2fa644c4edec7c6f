"""Follows one task through a run.

Right workers differ in what they write and when, and a kill can come before or after a write. So the model keeps every
standing that the rules allow, and drops those that a request or the row contradicts. A rule broke when none is left.
"""

from typing import NoReturn

from msgspec.structs import replace

from graders.authoring.record import Call, Request, Run
from graders.authoring.violations import Violation
from graders.model.failures import Failure
from graders.model.failures import tasks as failures
from graders.rules.queues.mismatches import mismatch
from graders.rules.queues.rows import StoredTask
from graders.rules.queues.standings import TaskStanding
from graders.rules.queues.terms import Terms


class TaskModel:
    def __init__(self, terms: Terms, run: Run, stored: StoredTask) -> None:
        self.terms, self.run, self.stored = terms, run, stored
        first = TaskStanding(stored.row["state"], stored.row["attempts"])
        self.standings = [self._with_stored_time(first)]
        self.before_outcome: dict[Request, list[TaskStanding]] = {}
        self.outdated: list[Request] = []  # those that ended after another worker had taken the task over

    def begin(self, attempt: Request) -> None:
        allowed = [each for each in self.standings if self._may_take(each, attempt.at)]
        if not allowed:
            self._fail(Violation(self._why_not(self.standings[0], attempt), attempt))
        self.standings = [each.taken(self.terms, attempt.at, attempt) for each in allowed]
        self.stored.attempts[self.standings[0].attempts] = attempt

    def end(self, attempt: Request) -> None:
        before, self.standings = self.standings, []
        self.before_outcome[attempt], counts = before, False
        for each in before:
            is_late = each.may_be_due(attempt.ended)
            was_given_up = is_late and self.stored.failed_by not in (None, attempt.call)
            if is_its_own := each.state == "running" and each.attempt is attempt and not was_given_up:
                self.standings += each.outcomes(self.terms, attempt)
                counts = True
            # A worker whose lease has ended may drop its outcome, even if nobody has taken the task over yet.
            if is_late or not is_its_own:
                self.standings.append(each)
        if not counts:
            self.outdated.append(attempt)

    def lose(self, worker: Call) -> None:
        """The worker was killed. It may have claimed the task without sending it, or not recorded an outcome."""
        if any(attempt.outcome == "waiting" for attempt in worker.attempts):
            return  # Its death counts only against the task that it was sending.
        if worker.attempts and worker.attempts[-1].ended == worker.ended:
            self.standings += self.before_outcome.get(worker.attempts[-1], [])
        if any(self.run.calls[write.call] is worker and write.at == worker.ended for write in self.stored.row_writes):
            for each in [each for each in self.standings if self._may_take(each, worker.ended)]:
                claimed = each.taken(self.terms, worker.ended)
                self.standings += [claimed, replace(claimed, attempts=each.attempts)]

    def judge_at_rest(self, worker: Call) -> None:
        """No worker is under way, and this one started last. What was due by then has been dealt with."""
        standings = [
            each.finished("failed") if each.must_be_due(worker.at) and each.attempts >= self.terms.attempts else each
            for each in self.standings
        ]
        if not (handled := [each for each in standings if not each.must_be_due(worker.at)]):
            abandoned = bool(self.terms.lease) and any(each.state == "running" for each in standings)
            put_off = [write for write in self.stored.row_writes if self.run.calls[write.call] is worker]
            failure = failures.TaskNotSent(self.stored.id, worker.lane, abandoned)
            self._fail(Violation(failure, put_off[-1] if put_off else worker))
        row = self.stored.row  # A failure is explained by the standing that is closest to it.
        handled.sort(key=lambda each: (each.state != row["state"], each.attempts != row["attempts"]))
        problems = [mismatch(self.terms, self.stored, each, worker) for each in handled]
        self.standings = [
            self._with_stored_time(each) for each, wrong in zip(handled, problems, strict=True) if not wrong
        ]
        if not self.standings and problems[0]:
            self._fail(problems[0])

    def _with_stored_time(self, standing: TaskStanding) -> TaskStanding:
        """Once the jitter has been drawn, a pending task is due at one exact time."""
        if standing.state != "pending":
            return standing
        due = round(self.stored.row["run_at"] - self.run.started_at, 3)
        return replace(standing, earliest=due, latest=due)

    def _may_take(self, standing: TaskStanding, at: float) -> bool:
        return standing.may_be_due(at) and standing.attempts < self.terms.attempts

    def _why_not(self, standing: TaskStanding, attempt: Request) -> Failure:
        task, lane = self.stored.id, self.run.calls[attempt.call].lane
        if standing.state == "running" and not standing.may_be_due(attempt.at):
            other = standing.attempt
            held, was_later = (
                (attempt.at - other.at, other.at > self.run.calls[other.call].at) if other else (None, False)
            )
            return failures.TaskAlreadyTaken(task, lane, held, self.terms.lease, was_later)
        if standing.state != "done" and standing.attempts >= self.terms.attempts:
            return failures.TaskSentTooOften(task, lane, self.terms.attempts)
        met = standing.attempt.met if standing.attempt else None
        by_another = bool(standing.attempt and standing.attempt.call != attempt.call)
        if standing.state == "pending":
            return failures.TaskSentEarly(task, lane, standing.earliest - attempt.at, met, by_another)
        return failures.FinishedTaskSent(task, lane, standing.state, met, by_another)

    def _fail(self, violation: Violation) -> NoReturn:
        """If a worker wrote after it had lost the task, that is the cause of whatever went wrong later."""
        writes = sorted(self.stored.row_writes + self.stored.log_writes, key=self.run.steps.index)
        for attempt in self.outdated:
            if write := next((each for each in writes if (each.call, each.at) == (attempt.call, attempt.ended)), None):
                raise Violation(failures.LateOutcomeRecorded(self.stored.id, write.lane, attempt.met), write)
        raise violation
