"""What the database holds of one task, and which statements put it there."""

from typing import Any

from graders.authoring.race_steps import RaceStep
from graders.authoring.record import Request, Run
from graders.authoring.violations import Violation
from graders.model.failures.tasks import TaskGone

Row = dict[str, Any]


class StoredTask:
    def __init__(self, run: Run, row: Row, log: list[Row]) -> None:
        self.run, self.id, self.row, self.log = run, row["id"], row, log
        self.row_writes: list[RaceStep] = []
        self.log_writes: list[RaceStep] = []
        self.attempts: dict[int, Request] = {}  # by the number that each should have in the log
        self.failed_by: int | None = None  # the call that set its state to 'failed'

    def update(self, row: Row | None, log: list[Row], commit: RaceStep) -> None:
        if row is None:
            raise Violation(TaskGone(self.id), self._write("tasks", commit))
        if row != self.row:
            self.row_writes.append(self._write("tasks", commit))
        if log != self.log:
            self.log_writes.append(self._write("errors", commit))
        if row["state"] != self.row["state"]:
            self.failed_by = commit.call if row["state"] == "failed" else None
        self.row, self.log = row, log

    @property
    def logged(self) -> list[Any]:
        return sorted((row["attempt"] for row in self.log), key=str)

    def _write(self, table: str, commit: RaceStep) -> RaceStep:
        """The statement whose change this step committed."""
        steps = self.run.steps[self.run.steps.index(commit) :: -1]
        return next((step for step in steps if step.is_change and step.subject == table), commit)
