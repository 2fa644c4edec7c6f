"""Takes a submission through its checks: record each run, then judge it."""

from collections.abc import Sequence

from graders.authoring.authored import authored
from graders.authoring.checks import Case, Check
from graders.authoring.record import Call, Request, Run, Suspicion, Violation
from graders.judge import diagnosis
from graders.judge.observer import Observer
from graders.judge.plan import perform
from graders.judge.stage import Stage
from graders.judge.submission import Submission
from graders.judge.timeline import timeline
from graders.model.errors import AuthorError
from graders.model.text import printable
from graders.model.verdict import CheckResult, Status, Timeline, Verdict
from graders.wire.limits import LimitReached

MESSAGE_CHARACTERS, TRACEBACK_CHARACTERS = 1500, 4000
MOST_PLAYS = 5  # of a case that keeps raising a Suspicion
BROKEN = "This check is broken. That is not your fault and costs you nothing: please tell the course's author."


def outcome(check: Check, passed: bool, message: str = "", line: int | None = None, traceback: str = "") -> CheckResult:
    return CheckResult(
        check.name,
        passed,
        printable(message, MESSAGE_CHARACTERS),
        check.title,
        check.hidden,
        weight=check.weight,
        see=check.see,
        line=line,
        traceback=printable(traceback, TRACEBACK_CHARACTERS),
    )


def not_run(check: Check) -> CheckResult:
    message = "Not run, because an earlier fault ended the submission."
    return CheckResult(check.name, False, message, check.title, check.hidden, True, check.weight, check.see)


def _call_to_blame(violation: Violation, run: Run | None) -> Call | None:
    """The call whose exception helps to explain a failure, if any does."""
    raised = [call for call in run.calls if call.outcome == "raised"] if run else []
    if slips := [call for call in raised if call.error and diagnosis.is_slip(call.error)]:
        return slips[0]
    # When a rule blames an attempt that the code went on from, an exception that came later is beside the point.
    if isinstance(violation.at, Request) and not any(call.attempts[-1:] == [violation.at] for call in raised):
        return None
    return raised[-1] if raised else None


class Examiner:
    def __init__(self, submission: Submission) -> None:
        self.submission = submission
        self.run: Run | None = None  # the one that the history shows

    def examine(self, checks: Sequence[Check], observer: Observer) -> Verdict:
        results: list[CheckResult] = []
        history: list[Timeline] = []
        author_error, ended = "", False
        for check in checks:
            if ended:
                results.append(not_run(check))
                continue
            self.run, broke = None, None
            try:
                self._pass(check)
                results.append(outcome(check, True))
            except Violation as violation:
                run = self.run = violation.run or self.run
                broke = violation.at if violation.at is not None or run is None else run.elapsed
                results.append(self._failure(check, violation))
            except LimitReached as limit:
                where = f" It was on line {limit.line}." if limit.line else ""
                results.append(outcome(check, False, f"{limit}{where}", limit.line))
                # How far the code got before these limits depends on the machine, and a history must not.
                self.run, ended = None, True
            except diagnosis.Unloadable as fault:
                line = diagnosis.line_of(fault.error) if fault.error else fault.line
                trace = diagnosis.traceback(fault.error, self.submission.source) if fault.error else ""
                results.append(outcome(check, False, str(fault), line, trace))
                self.run, ended = None, True
            except AuthorError as error:
                error.line = error.line or (check.line if self.submission.entry else None)
                results.append(outcome(check, False, BROKEN))
                author_error, ended = printable(str(error), MESSAGE_CHARACTERS), True
            if self.run:
                history.append(timeline(check.name, self.run, check.marks, broke))
            if [r.passed for r in results].count(False) == 1 and not (
                results[-1].passed or ended or check is checks[-1]
            ):
                observer.first_failure(Verdict("failed", tuple(results), tuple(history)))
        status: Status = "error" if author_error else "passed" if all(r.passed for r in results) else "failed"
        return Verdict(status, tuple(results), tuple(history), author_error)

    def judge(self, check: Check, case: Case, run: Run) -> None:
        try:
            with authored(self.submission.authored_path, judging=True):
                check.function(run, **case.expected)
        except Violation as violation:
            violation.run = next((client for client in run.clients if violation.at in client.attempts), None)
            raise
        except AssertionError as error:
            raise Violation(str(error) or f"This does not hold yet: {check.title}.") from None

    def _pass(self, check: Check) -> None:
        """Raises Violation at the first case that fails. A pass shows its first case."""
        shown = None
        for number, case in enumerate(check.cases):
            seed = f"{check.name} {number}"
            if check.shares_state:
                from graders.judge.races.explorer import explore  # most exercises need none of it

                self.run = explore(self.submission, check, case, seed, self.judge)
            else:
                self._record_and_judge(check, case, seed)
            shown = shown or self.run
        self.run = shown

    def _record_and_judge(self, check: Check, case: Case, seed: str) -> None:
        earlier: list[Run] = []
        for play in range(1, MOST_PLAYS + 1):
            run = self._record(check, case, f"{seed} {play}")
            run.earlier = earlier
            try:
                self.judge(check, case, run)
                return
            except Suspicion:
                if play == MOST_PLAYS:
                    raise
                earlier += run.clients

    def _record(self, check: Check, case: Case, seed: str) -> Run:
        crowd: list[Run] = []
        for client in range(check.clients):
            stage = Stage(self.submission, check, case, f"{seed} {client}", client)
            self.run, stage.run.clients = stage.run, crowd
            crowd.append(stage.run)
            perform(stage, case.calls or [])
        self.run = crowd[0]
        return self.run

    def _failure(self, check: Check, violation: Violation) -> CheckResult:
        message, line, trace = str(violation), violation.line, ""
        if (call := _call_to_blame(violation, self.run)) and (error := call.error):
            trace = diagnosis.traceback(error, self.submission.source)
            line = line or diagnosis.line_of(error)
            if diagnosis.is_slip(error) or not call.attempts:
                said = diagnosis.exception(error)
                message = message if said in message else f"{said}\n{message}"
        if line is None and isinstance(violation.at, Request):
            line = violation.at.line
        return outcome(check, False, message, line, trace)
