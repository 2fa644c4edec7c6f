"""Takes a submission through its checks, and puts the verdict together."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Generic, TypeVar

from msgspec.structs import replace

from graders.authoring.calls import function
from graders.authoring.checks import Case, Check
from graders.authoring.suites.suite import Test
from graders.authoring.violations import Violation
from graders.judge import blame
from graders.judge.blame import Unloadable
from graders.judge.observer import Observer
from graders.judge.player import Player
from graders.judge.submission import Submission
from graders.judge.timeline import printed_so_far, timeline
from graders.model.defects import AnyDefect
from graders.model.errors import AuthorError
from graders.model.events import Timeline
from graders.model.failures import Assertion
from graders.model.failures.endings import MissingFunction, OverLimit
from graders.model.size import bounded
from graders.model.verdict import SOURCE_CHECK, CheckResult, Status, Verdict
from graders.wire.limits import LimitReached
from graders.wire.modules import importable_names

C = TypeVar("C", Check, Test)


def not_passed(check: Check | Test) -> CheckResult:
    result = CheckResult(check.name, False, hidden=check.hidden, weight=check.weight, see=check.see)
    return replace(result, title=check.title, parameters=check.parameters)


class Examiner(ABC, Generic[C]):
    def __init__(self, submission: Submission) -> None:
        self.submission = submission
        self.results: list[CheckResult] = []
        self.history: list[Timeline] = []
        self.defect: AnyDefect | None = None

    def examine(self, checks: Sequence[C], observer: Observer) -> Verdict:
        remaining, has_failed = list(checks), False
        try:
            can_go_on = self._begin(checks[0])
            while remaining and can_go_on:
                can_go_on = self._examine(remaining[0])
                del remaining[0]
                if can_go_on and remaining and not has_failed and (has_failed := not self.results[-1].passed):
                    observer.first_failure(self._verdict())
        except Unloadable as unloadable:
            self.results.append(self._unloadable(CheckResult(SOURCE_CHECK, False, weight=0), unloadable))
        self.results += [replace(not_passed(check), skipped=True) for check in remaining]
        return self._verdict()

    @abstractmethod
    def _begin(self, first: C) -> bool:
        """Says whether any check can run."""

    @abstractmethod
    def _examine(self, check: C) -> bool:
        """Records the check's result, and says whether the submission can go on."""

    def _unloadable(self, result: CheckResult, cause: Unloadable) -> CheckResult:
        return blame.with_failure(result, cause.failure, cause.error, cause.line, self.submission.source)

    def _verdict(self) -> Verdict:
        return bounded(self._finished())

    def _finished(self) -> Verdict:
        status: Status = "error" if self.defect else "passed" if all(r.passed for r in self.results) else "failed"
        importable = importable_names(self.submission.launcher.offer, self.submission.provided)
        results = tuple(blame.with_libraries(each, importable) for each in self.results)
        return Verdict(status, results, tuple(self.history), self.defect)


class CheckExaminer(Examiner[Check]):
    def __init__(self, submission: Submission, literal_messages: Collection[str] = ()) -> None:
        super().__init__(submission)
        self.literal_messages = literal_messages

    def _begin(self, first: Check) -> bool:
        if first.hidden:
            self._load_alone(first)
        return True

    def _examine(self, check: Check) -> bool:
        player, result = Player(self.submission, check), not_passed(check)
        try:
            run = player.play_all()
        except Violation as violation:
            self._record_violation(check, violation)
            return True
        except Unloadable as unloadable:
            if not self.results and not check.hidden:
                raise
            entry = self.submission.spelled(self.submission.entry or "", "entry")
            if isinstance(lack := unloadable.failure, MissingFunction) and lack.name == entry:
                unloadable.failure = replace(lack, defined=())  # in a hidden run, those names could spell its input
                raise
            self.results.append(self._unloadable(result, unloadable))
        except LimitReached as limit:
            self.results.append(replace(result, failure=OverLimit(limit.limit, limit.line), line=limit.line))
            self.history += filter(None, [printed_so_far(check.name, player.latest)])
        except AuthorError as error:
            line = error.defect.line or (check.line if self.submission.entry else None)
            self.defect = blame.fit_to_store(replace(error.defect, line=line))
            self.results.append(result)
        else:
            self.results.append(replace(result, passed=True))
            self.history.append(timeline(check.name, run, check.marks, None))
            return True
        return False

    def _record_violation(self, check: Check, violation: Violation) -> None:
        if isinstance(failure := violation.failure, Assertion):
            violation.failure = replace(failure, is_literal=failure.message in self.literal_messages)
        self.results.append(blame.with_violation(not_passed(check), violation, self.submission.source))
        if violation.run:
            self.history.append(timeline(check.name, violation.run, check.marks, blame.cause_to_mark(violation)))

    def _load_alone(self, hidden: Check) -> None:
        """Imports the file with no scenario in reach, so that a syntax error can be shown without leaking one."""
        nothing = Case(None, function(""), {})
        load = replace(hidden, function=lambda run: None, cases=(nothing,), clients=1, database=None, store=None)
        try:
            Player(self.submission, load).play_all()
        except Violation as violation:
            raise Unloadable(violation.failure, line=violation.line) from None
        except LimitReached as limit:
            raise Unloadable(OverLimit(limit.limit, limit.line), line=limit.line) from None
