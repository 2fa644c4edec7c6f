"""Prints verdicts as they arrive."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import click
import msgspec
from msgspec.structs import replace

from course_app.batch.files import Graded
from course_app.platform.words import say
from graders.report.defects import explain_with_place
from graders.report.presentation import present
from graders.report.terminal import brief_report, report, summary
from graders.words.catalogues import Catalogues

Style = Literal["report", "verbose", "json", "nothing"]
_ERASE_LINE = "\r\x1b[K"


@dataclass(frozen=True)
class Printer:
    style: Style
    show_hidden: bool
    exercise: Path

    def print_all(self, results: Iterable[Graded], total: int) -> list[Graded]:
        """Returns the results without their histories, which would fill the memory in a large batch."""
        printed, catalogues = [], Catalogues.in_folder(self.exercise)
        for one in _with_progress_bar(results, total) if total > 1 and sys.stderr.isatty() else results:
            self._print(one, catalogues, alone=total == 1)
            printed.append(Graded(one.file, replace(one.verdict, history=())))
        if total > 1 and self.style in ("report", "verbose"):
            click.echo("\n" + summary(Counter(one.verdict.status for one in printed)))
        return printed

    def _print(self, one: Graded, catalogues: Catalogues, *, alone: bool) -> None:
        file, shown = one.file, present(one.verdict if self.show_hidden else one.verdict.for_learner(), catalogues)
        if one.verdict.defect:
            shown["error"] = explain_with_place(one.verdict.defect)
        if self.style == "json":
            student = {"student": file.student} if file.student else {}
            click.echo(msgspec.json.encode({"file": file.name, **student, **shown}))
        elif self.style == "verbose":
            click.echo(report(shown, file.name, file.source, every_timeline=True) + ("" if alone else "\n"))
        elif self.style == "report":
            click.echo(report(shown, file.name, file.source) if alone else brief_report(shown, file.name))


def _with_progress_bar(results: Iterable[Graded], total: int) -> Iterator[Graded]:
    with click.progressbar(results, total, say("Grading"), show_pos=True, file=sys.stderr) as bar:
        for one in bar:
            click.echo(_ERASE_LINE, nl=False, err=True)  # The verdict takes the bar's line, and the bar moves down.
            yield one
