"""Plays the cases of one check, and judges the record of each."""

import inspect
from functools import partial
from itertools import count

from graders.authoring.authored import authored
from graders.authoring.checks import Case, Check
from graders.authoring.generation import shrink
from graders.authoring.record import Run
from graders.authoring.violations import Doubt, Suspicion, Violation
from graders.judge.blame import run_with
from graders.judge.crowds import record_crowd
from graders.judge.interleavings import interleavings
from graders.judge.plan import perform
from graders.judge.stage import Stage
from graders.judge.submission import Submission
from graders.model.defects import Misuse
from graders.model.errors import AuthorError
from graders.model.failures import Assertion
from graders.wire.messages import Preemption

MOST_PLAYS = 5  # of a case that keeps raising a Suspicion
MOST_PLAYS_IN_DOUBT = 200
# Shrinking stops after so many calls, attempts and steps. Time would not do, since a verdict must not depend on it.
MOST_EVENTS_TO_SHRINK = 1000


class Player:
    def __init__(self, submission: Submission, check: Check) -> None:
        self.submission, self.check = submission, check
        self.latest: Run | None = None  # the run under way, for what it printed before a limit ended it
        self._events = 0
        self._passed: list[Run] = []

    def play_all(self) -> Run:
        """The run of the first case, if all pass. Otherwise raises the first Violation."""
        first = None
        for number, case in enumerate(self.check.cases):
            seed = f"{self.check.name} {number}"
            try:
                run = self._play(case, seed)
            except Violation as violation:
                raise self._shortest(violation, case, seed) from None
            finally:
                self.submission.end_exchange()
            first = first or run
        assert first is not None
        return first

    def _shortest(self, violation: Violation, case: Case, seed: str) -> Violation:
        """The same kind of failure, in the shortest part of a generated case's story that shows it."""
        if case.story is None or self.check.hidden:
            return violation
        shortest, self._events = violation, 0

        def still_fails(story: list[object]) -> bool:
            nonlocal shortest
            if not story or self._events > MOST_EVENTS_TO_SHRINK:
                return False
            with authored(self.submission.authored_path):
                shorter = self.check.retold(case, story)
            try:
                self._play(shorter, seed)
            except Violation as again:
                if type(again.failure) is type(violation.failure):
                    shortest = again
                    return True
            return False

        shrink(case.story, still_fails)
        return shortest

    def _play(self, case: Case, seed: str) -> Run:
        if self.check.shares_state:
            from graders.judge.races.explorer import explore  # most exercises need none of it

            return explore(self.submission, self.check, case, seed, self._judge)
        earlier: list[Run] = []
        suspicions = 0
        for play in count(1):
            record = partial(self._record, case, f"{seed} {play}", len(earlier))
            run, *others = record_crowd(self.submission, self.check.clients, record)
            try:
                self._judge_crowd(case, [run, *others], earlier)
                for interleaved in interleavings(run, partial(record, 0)):
                    self._judge_crowd(case, [interleaved, *others], earlier)
                break
            except Doubt:
                if play >= MOST_PLAYS_IN_DOUBT:
                    path = str(self.submission.authored_path)
                    raise AuthorError(Misuse("never_decides", self.check.name, path=path)) from None
                suspicions = 0
            except Suspicion:
                if (suspicions := suspicions + 1) == MOST_PLAYS:
                    raise
            earlier += [run, *others]
        self._passed += [*earlier, run, *others]
        return run

    def _record(self, case: Case, seed: str, before: int, client: int, preemption: Preemption | None = None) -> Run:
        """`before` counts the clients of earlier plays, so that no two clients of a case share a clock."""
        stage = Stage(self.submission, self.check, case, f"{seed} {client}", before + client)
        self.latest, stage.run.clients, stage.preemption = stage.run, [stage.run], preemption
        try:
            perform(stage, case.calls or [])
        except Violation as violation:
            violation.run = stage.run
            self._count(stage.run)
            raise
        return stage.run

    def _judge_crowd(self, case: Case, crowd: list[Run], earlier: list[Run]) -> None:
        for client in crowd:
            client.clients = crowd
        crowd[0].earlier, crowd[0].other_cases = earlier, self._passed
        self._judge(case, crowd[0])

    def _judge(self, case: Case, run: Run) -> None:
        for client in run.clients:
            self._count(client)
        try:
            if exchange := self.submission.exchange:
                from graders.judge.objects.results import judge_with_live_objects  # most exercises need none of it

                judge_with_live_objects(exchange, partial(self._apply_check, case, run))
            else:
                with authored(self.submission.authored_path, judging=True):
                    self._apply_check(case, run)
        except AssertionError as error:
            violation = error if isinstance(error, Violation) else Violation(Assertion(str(error)))
            violation.run = run_with(violation.at, run.clients) or run
            raise violation from None

    def _apply_check(self, case: Case, run: Run) -> None:
        returned = self.check.function(run, **case.expected)
        if inspect.isawaitable(returned) or inspect.isgenerator(returned) or inspect.isasyncgen(returned):
            raise AuthorError(Misuse("never_runs", self.check.name, path=str(self.submission.authored_path)))
        if returned is not None and not returned:  # as from `return run.result == 3`
            raise AssertionError

    def _count(self, run: Run) -> None:
        self._events += len(run.calls) + len(run.attempts) + len(run.steps)
