"""Takes a submission through the tests of a test file. A tester runs them, and this side watches that it gets on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import msgpack
from msgspec.structs import replace

from graders.authoring.suites.messages import Job, Report, StillRunning, TesterFailed
from graders.authoring.suites.suite import Suite, Test
from graders.authoring.suites.testers import tester
from graders.judge.child import Child
from graders.judge.examiner import Examiner, not_passed
from graders.judge.observer import Observer
from graders.judge.submission import Submission
from graders.model.defects import Misuse
from graders.model.errors import PlatformError
from graders.model.failures.endings import OverLimit
from graders.model.verdict import SOURCE_CHECK, CheckResult, Verdict
from graders.wire.limits import LimitReached

# The tester holds the sandbox to the CPU limit itself. This much later, it must be the one that is stuck.
GRACE_SECONDS = 1
_messages = msgpack.Decoder(Report | StillRunning | TesterFailed)


def examine_suite(submission: Submission, suite: Suite, tests: Sequence[Test], observer: Observer) -> Verdict:
    with suite.written() as folder, _watched_tester(submission, suite) as child:
        chosen, home = replace(suite, files=(), tests=tuple(tests)), str(submission.authored_path.parent)
        job = Job(chosen, str(folder), home, submission.source, submission.provided, sandbox_pid=submission.child.pid)
        return _SuiteExaminer(submission, child, job).examine(tests, observer)


@contextmanager
def _watched_tester(submission: Submission, suite: Suite) -> Iterator[Child]:
    with tester(suite, [submission.child.channel.fileno()]) as (channel, pid):
        child = Child(channel)
        child.pid = pid
        child.charge_to(submission.budget)
        channel.setblocking(False)
        yield child
        child.measure()


class _SuiteExaminer(Examiner[Test]):
    def __init__(self, submission: Submission, child: Child, job: Job) -> None:
        super().__init__(submission)
        self.tester, self.job = child, job

    def _begin(self, first: Test) -> bool:
        return self._step(self.job, CheckResult(SOURCE_CHECK, False, weight=0), first.file, 1)

    def _examine(self, check: Test) -> bool:
        return self._step(None, not_passed(check), check.file, check.line)

    def _step(self, message: Job | None, result: CheckResult, file: str, line: int) -> bool:
        try:
            report = self._await_report(message)
        except LimitReached as reached:
            path = str(Path(self.job.home, file))
            if reached.limit == "cpu":  # The learner's values may have made the test's own work endless.
                report = Report(replace(result, failure=OverLimit("cpu", in_test=True)), can_go_on=False)
            else:
                defect = Misuse("test_waits" if reached.limit == "blocked" else "tester_ended", path=path, line=line)
                report = Report(result, defect=defect, can_go_on=False)
        self.results += filter(None, [report.result])
        self.history += filter(None, [report.timeline])
        self.defect = report.defect
        return report.can_go_on

    def _await_report(self, message: Job | None) -> Report:
        budget = self.submission.budget
        budget.begin_test()
        budget.allowed += GRACE_SECONDS
        while True:
            budget.blocked = 0  # A tester that waits for the sandbox is not blocked, and says so often.
            answer: Report | StillRunning | TesterFailed = self.tester.exchange(message, _messages)
            if isinstance(answer, Report):
                return answer
            if isinstance(answer, TesterFailed):
                raise PlatformError(answer.cause)
            self.submission.child.measure()
            message = None
