"""What grading hands back: plain data, the same on every run of the same code.

All text is printable: control characters and broken Unicode are already replaced.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from graders.model.defects import AnyDefect
from graders.model.events import Timeline
from graders.model.exceptions import LearnerException
from graders.model.failures import AnyFailure, Assertion, RuleOnly
from graders.model.source import Language

Status = Literal["passed", "failed", "error"]
# Leads the checks of a file that cannot be read or loaded, so that no real check is blamed for it.
SOURCE_CHECK = "source"


class CheckResult(Struct, frozen=True, omit_defaults=True):
    name: str
    passed: bool
    failure: AnyFailure | None = None  # None also for a check that was not run, or is broken
    title: str = ""  # the author's
    hidden: bool = False
    skipped: bool = False  # not run, because a syntax error or a limit had ended the submission
    weight: int = 1
    see: str = ""  # the section that teaches the rule: "lesson-id#heading-slug"
    line: int | None = None  # of the event that broke the rule
    call: tuple[str, int] | None = None  # the name and number of the call that broke it, if that was a later one
    preempted_line: int | None = None  # it broke when a thread was stopped before this line
    exception: LearnerException | None = None
    exception_leads: bool = False  # it explains the failure, so the message begins with it
    language: Language = "python"  # of the answer
    parameters: str = ""  # of a test, which follow its title

    @property
    def has_failed(self) -> bool:
        return not self.passed and not self.skipped

    def without_the_run(self) -> "CheckResult":
        """Says which rule broke, and holds nothing that the scenario or the learner's code supplied."""
        failure = self.failure
        if (
            failure
            and not isinstance(failure, RuleOnly)
            and not (isinstance(failure, Assertion) and failure.is_literal)
        ):
            failure = RuleOnly(failure.rule)
        return replace(
            self, failure=failure, line=None, call=None, preempted_line=None, exception=None, exception_leads=False
        )


class Verdict(Struct, frozen=True):
    status: Status
    checks: tuple[CheckResult, ...]
    history: tuple[Timeline, ...]  # one for each check that ran
    defect: AnyDefect | None = None  # with status "error": the cause, for the author or operator

    @classmethod
    def not_judged(cls, defect: AnyDefect) -> "Verdict":
        return cls("error", (), (), defect)

    @property
    def language(self) -> Language:
        return self.checks[0].language if self.checks else "python"

    @property
    def score(self) -> float:
        """The weighted share of checks passed, from 0 to 1."""
        total = sum(check.weight for check in self.checks)
        return sum(check.weight for check in self.checks if check.passed) / total if total else 0.0

    @property
    def first_failure(self) -> CheckResult | None:
        return next((check for check in self.checks if check.has_failed), None)

    def timeline_of(self, check: CheckResult) -> Timeline | None:
        return next((timeline for timeline in self.history if timeline.check == check.name), None)

    def for_learner(self) -> "Verdict":
        """Without the defect, which can quote a check, and without the runs of hidden checks."""
        hidden = {check.name for check in self.checks if check.hidden}
        checks = tuple(check.without_the_run() if check.hidden else check for check in self.checks)
        return Verdict(self.status, checks, tuple(each for each in self.history if each.check not in hidden))
