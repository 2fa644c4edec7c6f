"""Takes a Go answer through the same checks as a Python one, once it has compiled."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from graders.authoring.checks import Check
from graders.authoring.exercise import Exercise
from graders.authoring.languages import go_name
from graders.judge.examiner import CheckExaminer
from graders.judge.go.compiler import Compiler
from graders.judge.go.launcher import GoLauncher
from graders.judge.go.programs import Programs
from graders.judge.observer import Observer
from graders.judge.submission import Submission
from graders.judge.watchdog import Budget
from graders.model.defects import Misuse
from graders.model.errors import AuthorError
from graders.model.source import answering_in
from graders.model.verdict import Verdict
from graders.wire.messages import Target
from graders.wire.offer import NO_OFFER


class _Sandboxes:
    """Its one child stands for all the answer's processes, and has none until the answer has compiled."""

    offer = NO_OFFER

    def __init__(self, launcher: GoLauncher) -> None:
        self.launcher = launcher

    def take(self, budget: Budget) -> Any:
        return Programs(self.launcher, budget)

    def take_database(self, budget: Budget) -> Any:
        raise NotImplementedError  # An exercise whose checks would need one in Go does not load.

    def discard(self, child: Any) -> None:
        child.close()


class _GoSubmission(Submission):
    starter = ""

    def spelled(self, name: str, kind: Target) -> str:
        if not name:  # A script has no entry point.
            return name
        if not (found := go_name(self.starter, name, is_method=kind == "method")):
            raise AuthorError(Misuse("no_go_entry_point", name, path=str(self.authored_path.with_name("starter.go"))))
        return found

    def replace_child(self) -> None:
        """Each run has a new process already."""


class _GoExaminer(CheckExaminer):
    def __init__(self, launcher: GoLauncher, submission: Submission, literal_messages: Collection[str]) -> None:
        super().__init__(submission, literal_messages)
        self.compiler = Compiler(launcher, submission.source)

    def _begin(self, first: Check) -> bool:
        programs: Any = self.submission.child
        try:
            programs.load(self.compiler.build())
        finally:
            self.submission.budget.compiling = self.compiler.cpu_seconds
        return super()._begin(first)

    def _finished(self) -> Verdict:
        verdict = super()._finished()
        checks = tuple(replace(each, language="go") for each in verdict.checks)
        return replace(verdict, checks=checks, history=tuple(replace(each, language="go") for each in verdict.history))


def examine_go(
    launcher: GoLauncher,
    checks: Sequence[Check],
    source: str,
    exercise: Exercise | None,
    path: Path,
    observer: Observer,
    literal_messages: Collection[str],
) -> Verdict:
    entry = exercise.entry if exercise else None
    with answering_in("go"), _GoSubmission(_Sandboxes(launcher), source, entry, path, observer) as submission:
        submission.starter = exercise.starter_in("go") if exercise else ""
        submission.needs_real_processes = True
        verdict = _GoExaminer(launcher, submission, literal_messages).examine(checks, observer)
        submission.report_cpu()
        return verdict
