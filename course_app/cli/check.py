"""`retrylab check`."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from textwrap import indent

import click

from course_app.authoring.checking import Report, check_course
from course_app.authoring.mutants.grading import MutantReport
from course_app.authoring.mutants.making import Mutant
from course_app.authoring.selection import UnknownContent
from course_app.cli import CannotRun
from course_app.course.problems import course_path
from course_app.platform.settings import course_folder
from graders.model.defects import GoMissing
from graders.model.errors import PlatformError, SandboxUnavailable
from graders.report.defects import explain
from graders.words.locales import ENGLISH, reading_in

_DIFF_COLOURS = {"-": "red", "+": "green", "@": "cyan"}


@click.command()
@click.argument("names", metavar="[LESSON|EXERCISE]...", nargs=-1)
@click.option(
    "--mutants", is_flag=True, help="Also break the right answers in small ways, and show what no check catches."
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option("-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes to use [default: the cores].")
@click.option("--no-sandbox", is_flag=True, help="Run the course's code unconfined. Only for a course of your own.")
@reading_in(ENGLISH)  # A sample mistake quotes its message as the checks have written it.
def check(names: tuple[str, ...], *, mutants: bool, as_json: bool, jobs: int | None, no_sandbox: bool) -> None:
    """Find every problem in the course, or in the lessons and exercises named by id or path.

    Runs every snippet, starter, solution and sample answer. Exits with 0, or with 1 if there are problems.
    A mutant that no check catches is for you to judge, and does not count as a problem.
    """
    try:
        with redirect_stdout(sys.stderr):  # a print in a checks.py must not spoil the JSON
            report = check_course(
                course_folder(),
                names,
                sandbox=not no_sandbox,
                jobs=jobs,
                with_mutants=mutants,
                on_progress=_show_progress,
            )
    except (UnknownContent, PlatformError, SandboxUnavailable) as error:
        raise CannotRun(str(error)) from error
    click.echo(_as_json(report) if as_json else _as_text(report))
    if report.skipped_go:
        click.echo(f"The course's Go code was not run. {explain(GoMissing())}", err=True)
    sys.exit(1 if report.problems else 0)


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        clear_line = "\r\x1b[K"
        click.echo(clear_line + (f"Checked {done} of {total}..." if done < total else ""), nl=False, err=True)


def _as_json(report: Report) -> str:
    problems = [
        {"file": each.file(report.folder), "line": each.line, "message": each.message, "remedy": each.remedy}
        for each in report.problems
    ]
    counts = {"lessons": report.lessons, "exercises": report.exercises, "mistakes": report.mistakes}
    mutants = _mutants_as_json(report.mutants, report.folder) if report.mutants else {}
    return json.dumps({**counts, "problems": problems, **mutants})


def _mutants_as_json(mutants: MutantReport, folder: Path) -> dict[str, object]:
    survivors = [
        {"file": course_path(each.path, folder), "line": each.line, "diff": each.diff} for each in mutants.survivors
    ]
    return {"mutants": {"made": mutants.made, "caught": mutants.caught}, "survivors": survivors}


def _survivor_as_text(mutant: Mutant, folder: Path) -> str:
    place = click.style(f"{course_path(mutant.path, folder)}:{mutant.line}:", bold=True)
    lines = [click.style(f"  {line}", fg=_DIFF_COLOURS.get(line[0])) for line in mutant.diff.split("\n")]
    return "\n".join([f"{place} No check caught this change.", *lines])


def _mutants_as_text(mutants: MutantReport, folder: Path) -> list[str]:
    summary = f"Mutants caught: {mutants.caught:,} of {mutants.made:,}."
    if mutants.survivors:
        summary += " Where a change above breaks a rule of the task, add a check that catches it."
    return [*(_survivor_as_text(each, folder) for each in mutants.survivors), summary]


def _as_text(report: Report) -> str:
    paragraphs = _mutants_as_text(report.mutants, report.folder) if report.mutants else []
    for problem in report.problems:
        place = click.style(f"{problem.file(report.folder)}:{problem.line}:", bold=True)
        first, _, rest = problem.message.partition("\n")
        remedy = click.style(f"  {problem.remedy}", fg="cyan")
        paragraphs.append("\n".join(filter(None, [f"{place} {first}", indent(rest, "    "), remedy])))
    colour = "red" if report.problems else "green"
    outcome = click.style(_count(len(report.problems), "problem") if report.problems else "no problems", fg=colour)
    checked = f"{_count(report.lessons, 'lesson')}, {_count(report.exercises, 'exercise')}"
    summary = f"Checked {checked} and {_count(report.mistakes, 'sample mistake')} in {report.folder}: {outcome}."
    return "\n\n".join([*paragraphs, summary])


def _count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}" if amount == 1 else f"{amount:,} {noun}s"
