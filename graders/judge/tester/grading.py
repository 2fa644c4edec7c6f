"""A tester's job with a submission: load it, then run each test when the judge asks, and report how it went."""

import socket
from pathlib import Path

from msgspec import msgpack
from msgspec.structs import replace

from graders.authoring.messages.recording import recording_messages
from graders.authoring.record import Run
from graders.authoring.suites.messages import Job, Report, StillRunning, TesterFailed, receive
from graders.authoring.suites.suite import Test
from graders.authoring.violations import Cause, Violation
from graders.judge import blame
from graders.judge.child import Child
from graders.judge.examiner import not_passed
from graders.judge.observer import Observer
from graders.judge.submission import Submission
from graders.judge.tester import fixtures
from graders.judge.tester.failures import failure_of
from graders.judge.tester.messages import record_messages_in
from graders.judge.tester.running import CaughtError, Pytest
from graders.judge.tester.session import Session
from graders.judge.timeline import printed_so_far, timeline
from graders.judge.watchdog import Budget
from graders.model.errors import AuthorError, PlatformError
from graders.model.events import Timeline
from graders.model.failures.endings import OverLimit
from graders.model.failures.tests import SkippedItself
from graders.model.verdict import SOURCE_CHECK, CheckResult
from graders.wire.limits import LimitReached
from graders.wire.messages import frame
from graders.wire.offer import NO_OFFER

KEPT_CALLS = 30  # of a test that sends no request, the last ones
_FILE_FIXTURES = {"tmp_path", "tmpdir", "tmp_path_factory"}
_turns = msgpack.Decoder(type(None))


class _Judge(Observer):
    """The process that started this tester, and has lent it one sandbox."""

    offer = NO_OFFER  # The judge adds the libraries to a message that needs them.

    def __init__(self, channel: socket.socket, sandbox: socket.socket, pid: int) -> None:
        self.channel, self.child = channel, Child(sandbox)
        self.child.pid = pid
        sandbox.setblocking(False)

    def tell(self, message: Report | StillRunning | TesterFailed) -> None:
        self.channel.sendall(frame(message))
        receive(self.channel, _turns)

    def cpu_used(self, seconds: float) -> None:
        self.tell(StillRunning())

    def take(self, budget: Budget) -> Child:
        self.child.charge_to(budget)
        return self.child

    def take_database(self, budget: Budget) -> Child:
        raise PlatformError("A test has no database.")

    def discard(self, child: Child) -> None:
        """The judge does that."""


def grade(run: Pytest, job: Job, channel: socket.socket, sandbox: socket.socket) -> None:
    judge = _Judge(channel, sandbox, job.sandbox_pid)
    path = Path(job.home, job.suite.test_files[0])
    session = Session(job, Submission(judge, job.source, job.suite.module, path, judge, job.provided))
    record_messages_in(job.folder)
    try:
        with recording_messages():
            _run_tests(run, session, judge)
    except Exception as error:
        judge.tell(TesterFailed(str(error) if isinstance(error, PlatformError) else f"The tester failed: {error!r}"))


def _run_tests(run: Pytest, session: Session, judge: _Judge) -> None:
    caught, items = None, {}
    try:
        session.import_module()
        items = run.collect(Path(session.job.folder), session.job.suite, fixtures.plugins(session))
    except BaseException as error:
        caught = CaughtError(error)
    if caught or session.halted:
        report = _report(session, CheckResult(SOURCE_CHECK, False, weight=0), caught)
        return judge.tell(replace(report, timeline=None, can_go_on=False))
    if "logs" not in session.surroundings.listening:
        run.stop_capturing_logs()
    judge.tell(Report())
    tests = session.job.suite.tests
    for test, following in zip(tests, [*tests[1:], None], strict=True):
        session.begin_test(test.key)
        if item := items.get(test.key):
            caught = run.play(item, items.get(following.key) if following else None)
            report = _report(session, not_passed(test), caught, not _FILE_FIXTURES.isdisjoint(item.fixturenames))
        else:  # With the author's answer it was collected, and with this one it is not.
            report = Report(replace(not_passed(test), failure=SkippedItself(None)))
        judge.tell(_placed(report, session.job, test))
    return None


def _placed(report: Report, job: Job, test: Test) -> Report:
    if report.defect is None:
        return report
    return replace(report, defect=replace(report.defect, path=f"{job.home}/{test.file}", line=test.line))


def _report(session: Session, result: CheckResult, caught: CaughtError | None, uses_files: bool = False) -> Report:
    source, run = session.submission.source, session.stage.run
    try:
        failure, error = failure_of(session, caught, uses_files) if caught and not session.halted else (None, None)
    except BaseException as reason:
        session.halted = session.halted or reason
    match session.halted:
        case None if failure is None:
            return Report(replace(result, passed=True), _timeline(result, run, None))
        case None:
            assert caught is not None and failure is not None
            cause = caught.error.at if isinstance(caught.error, Violation) else None
            run = (caught.error.run if isinstance(caught.error, Violation) else None) or run
            cause = cause or next((call for call in run.calls[-1:] if error and call.error), None)
            result = blame.with_failure(result, failure, error, None, source)
            if result.exception and result.exception.kind == "denied" and session.obstacle == ("files", ""):
                result = replace(result, exception=replace(result.exception, kind="other"))  # The obstacle says why.
            return Report(result, _timeline(result, run, cause))
        case Violation() as violation:
            result = blame.with_failure(result, violation.failure, None, violation.line, source)
            return Report(result, _timeline(result, run, violation.at))
        case blame.Unloadable() as lack:
            return Report(blame.with_failure(result, lack.failure, lack.error, lack.line, source), can_go_on=False)
        case LimitReached() as limit:
            result = replace(result, failure=OverLimit(limit.limit, limit.line, in_test=True), line=limit.line)
            return Report(result, printed_so_far(result.name, run), can_go_on=False)
        case AuthorError() as broken:
            return Report(result, defect=blame.fit_to_store(broken.defect), can_go_on=False)
    raise session.halted


def _timeline(result: CheckResult, run: Run, cause: Cause) -> Timeline:
    return timeline(result.name, run if run.attempts else replace(run, calls=run.calls[-KEPT_CALLS:]), {}, cause)
