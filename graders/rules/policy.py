"""A retry policy, stated once. It makes the scenarios that cover it, and judges every run by all of its rules."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Literal

from graders.authoring import catalogue
from graders.authoring.calls import Plan, call
from graders.authoring.checks import Case, case
from graders.authoring.generation import at_every_position, generate
from graders.authoring.record import Call, Request, Run
from graders.authoring.violations import Suspicion, Violation
from graders.model.failures import attempts as failures
from graders.model.failures.waiting import NoWait
from graders.protocol import URL
from graders.rules import calls, exchanges, waits
from graders.rules.waits import Retry
from graders.steps import Reply, SlowDns, Step, reply

Stop = Literal["answered", "permanent", "limit", "retry_after"]
_CALLS_IN_A_RUN = 10  # a run costs more than a call does


@dataclass(frozen=True, kw_only=True)
class RetryPolicy:
    """For a function that sends one kind of request and retries it. For a rule of your own, override a method."""

    attempts: int
    statuses: Collection[int]  # those to retry
    network_faults: bool = True  # whether they are retried
    method: str = "GET"
    target: str = "/stock?item=tea"
    timeout: float = 10  # the longest wait on a silent server
    patience: float = 1  # how long a healthy server may take
    longest_retry_after: float | None = None  # with None, the header plays no part

    # What the code must do.

    def stop_after(self, step: Step | None, number: int) -> Stop | None:
        """Why the call must end once attempt `number` has met this step, or None if it must try again."""
        if not isinstance(step, Reply) or step.ending != "complete":
            if not self.network_faults:
                return "permanent"
        elif step.status < 400:
            return "answered"
        elif step.status not in self.statuses:
            return "permanent"
        elif self.longest_retry_after is not None and (step.retry_after or 0) > self.longest_retry_after:
            return "retry_after"
        return "limit" if number >= self.attempts else None

    def judge_request(self, made: Call, number: int, request: Request) -> None:
        if request.method != self.method:
            raise Violation(failures.WrongMethod(request.method, self.method), request)
        if request.target != self.target:
            raise Violation(failures.WrongTarget(number, request.target, self.target), request)

    def judge_wait(self, made: Call, retry: Retry) -> None:
        if self.longest_retry_after is not None:
            waits.retry_honours_retry_after(retry)
        if retry.wait <= 0:  # jitter can draw 0
            raise Suspicion(NoWait(retry.number, retry.before.met), retry.attempt)

    def judge_answer(self, made: Call, answer: Reply) -> None:
        """By default the call returns the decoded JSON, and raises if the body is not JSON."""
        try:
            expected = json.loads(answer.body)
        except ValueError:
            calls.raises(made)
        else:
            calls.returns(made, expected)

    def judge_giving_up(self, made: Call, stop: Stop) -> None:
        calls.raises(made)

    def judge_final_wait(self, made: Call, stop: Stop | None) -> None:
        waits.no_final_wait(made)

    def judge(self, subject: Run | Call) -> None:
        """Follows each call attempt by attempt, and fails at the first event that departs from the policy."""
        by_chance = 0 if isinstance(subject, Call) else len(subject.clients) // 5
        for made in calls.every_call(subject):
            try:
                self._follow(made)
            except Suspicion:  # in a crowd, some client is unlucky in almost every play
                if (by_chance := by_chance - 1) < 0:
                    raise

    def _follow(self, made: Call) -> None:
        if not made.attempts:
            exchanges.sends(made, self.method)
        retries = waits.retries(made)
        for number, attempt in enumerate(made.attempts, 1):
            if attempt.method:
                self.judge_request(made, number, attempt)
            exchanges.attempt_times_out(number, attempt, self.timeout)
            exchanges.attempt_is_patient(number, attempt, self.patience)
            stop, retry = self.stop_after(attempt.step, number), next(retries, None)
            if stop and retry:
                limit = self.longest_retry_after if stop == "retry_after" else self.attempts
                too_many = failures.TooManyAttempts(retry.number, len(made.attempts), attempt.met, stop, limit or 0)
                raise Violation(too_many, retry.attempt)
            if retry:
                waits.has_a_unit(retry)
                self.judge_wait(made, retry)
            elif not stop:
                raise exchanges.stopped_early(made, None)
        self.judge_final_wait(made, stop)
        if stop == "answered" and isinstance(attempt.step, Reply):
            self.judge_answer(made, attempt.step)
        elif stop:
            self.judge_giving_up(made, stop)

    # The scenarios. A story is a list of calls, and each call is the list of steps that its attempts meet.

    def invocation(self, index: int) -> Plan:
        """How the code is called, the first time with index 0."""
        return call(URL + self.target)

    def success(self, index: int) -> Step:
        """It differs from call to call, and every other one takes as long as a healthy server may."""
        return reply(json={"stock": catalogue.unguessable(str(index))}, after=self.patience * (index % 2))

    def script(self, steps: Sequence[Step], index: int) -> Iterator[Step]:
        """A call meets its steps as far as the policy lets it go, and then a success."""
        for number, step in enumerate([*steps, self.success(index)], 1):
            yield step
            met = step.then if isinstance(step, SlowDns) and isinstance(step.then, Step) else step
            if self.stop_after(met, number):
                return

    def case(self, *story: Sequence[Step]) -> Case:
        server = [step for index, steps in enumerate(story) for step in self.script(steps, index)]
        invocations = [self.invocation(index) for index in range(len(story))]
        return case(server=[*server, self.success(len(story))], calls=invocations)

    def cases(self, *scripts: Iterable[Step], together: int = _CALLS_IN_A_RUN) -> list[Case]:
        """A call for each script. They share a process, `together` at a time, so that state left behind shows."""
        listed = [list(script) for script in scripts]
        return generate(self.case, (listed[start : start + together] for start in range(0, len(listed), together)))

    def on_every_attempt(self, faults: Sequence[Step]) -> list[Case]:
        """Each of these retried faults on each attempt, the last included, in a first and in a later call."""
        scripts = at_every_position(faults, self.attempts)
        return self.cases(*scripts, *scripts[: len(scripts) % 2], together=2)

    def in_turn(self, faults: Sequence[Step]) -> list[Case]:
        """Each of these retried faults once, as many in each call as still let it succeed."""
        room = self.attempts - 1
        return self.cases(*(faults[start : start + room] for start in range(0, len(faults), room)))

    def repeating(self, faults: Sequence[Step], *, calls: int = 1) -> list[Case]:
        """A case for each of these retried faults, in which every attempt of so many calls meets it."""
        return [self.case(*[[fault] * self.attempts] * calls) for fault in faults]

    def ending_with(self, endings: Sequence[Step], *, everywhere: int = 3) -> list[Case]:
        """Each of these steps on a first attempt, and the first `everywhere` of them on each later attempt too."""
        faults = cycle(self.faults[::2] + self.faults[1::2])
        later = [
            [*(next(faults) for _ in range(before)), ending]
            for before in range(1, self.attempts)
            for ending in endings[:everywhere]
        ]
        return self.cases(*([ending] for ending in endings), *later)

    @property
    def faults(self) -> list[Step]:
        """Every kind that is retried."""
        return [*catalogue.errors(self.statuses), *(catalogue.NETWORK_FAULTS if self.network_faults else ())]

    @property
    def permanent_errors(self) -> list[Reply]:
        """Every error status that is not retried, those most often taken for temporary first."""
        statuses = dict.fromkeys((404, 501, 500, 429, 408, 409, *catalogue.ERROR_STATUSES))
        return catalogue.errors(status for status in statuses if status not in self.statuses)
