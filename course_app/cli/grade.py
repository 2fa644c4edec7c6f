"""`retrylab grade`. One file must be graded in a blink, so whatever only a batch or a watch needs is imported late."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

import click

from course_app.batch.files import File, Graded, read_files
from course_app.batch.grading import grade_in_turn, usable_cores
from course_app.batch.printing import Printer, Style
from course_app.cli import CannotRun, announce_go_build
from course_app.platform.settings import course_folder
from course_app.platform.words import say
from graders.model.errors import AuthorError, PlatformError, SandboxUnavailable
from graders.report.defects import explain_with_place
from graders.report.phrases import translated_by
from graders.words.catalogues import Catalogues
from graders.words.writing import paragraph

EXIT_CODES = {"passed": 0, "failed": 1, "error": 2}
FILES_WORTH_A_PROCESS = 8
STANDARD_OUTPUT = "-"


def _export_path(_context: click.Context, _option: click.Parameter, path: str | None) -> str | None:
    if path and path.lower().endswith((".py", ".go")):
        raise click.BadParameter(f"this would overwrite {path}. Name the file to write, or - for standard output.")
    if path and path != STANDARD_OUTPUT and not os.access(Path(path).parent, os.W_OK):
        raise click.BadParameter(f"the folder of {path} does not exist or cannot be written to.")
    return path


_EXPORT = click.Path(dir_okay=False, writable=True, allow_dash=True)


@click.command()
@click.argument("exercise")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
@click.option("--csv", type=_EXPORT, callback=_export_path, help="Write a row for each file here (- to print).")
@click.option("--junit", type=_EXPORT, callback=_export_path, help="Write JUnit XML here (- to print).")
@click.option("-v", "--verbose", is_flag=True, help="Print the timeline of every check, for every file.")
@click.option("--show-hidden", is_flag=True, help="Include the timelines and tracebacks of hidden checks.")
@click.option("-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Processes to use [default: the cores].")
@click.option("--watch", is_flag=True, help="Grade again on every save, until Ctrl-C.")
@click.option("--no-sandbox", is_flag=True, help="Run the code unconfined. Only for code of your own.")
def grade(
    exercise: str,
    paths: tuple[str, ...],
    *,
    as_json: bool,
    csv: str | None,
    junit: str | None,
    verbose: bool,
    show_hidden: bool,
    jobs: int | None,
    watch: bool,
    no_sandbox: bool,
) -> None:
    """Grade files, with no server or database.

    EXERCISE is an id in the course, or an exercise's folder. A FILE may be a folder or a .zip file
    of a class's work.
    Exits with 0 if all pass, 1 if any fails, and 2 if any could not be graded.
    """
    if [as_json, csv == STANDARD_OUTPUT, junit == STANDARD_OUTPUT].count(True) > 1:
        raise click.UsageError("Only one of --json, --csv and --junit can go to standard output.")
    if watch and (csv or junit):
        raise click.UsageError("--watch never finishes, so it cannot be combined with --csv or --junit.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    folder = exercise_folder(exercise)
    quiet = STANDARD_OUTPUT in (csv, junit)
    style: Style = "json" if as_json else "nothing" if quiet else "verbose" if verbose else "report"
    printer = Printer(style, show_hidden, folder)
    try:
        if watch:
            batch = _watch(folder, paths, printer, sandbox=not no_sandbox)
        else:
            files = read_files(paths, folder)
            batch = printer.print_all(_results(folder, files, jobs, sandbox=not no_sandbox), len(files))
    except AuthorError as error:
        raise CannotRun(explain_with_place(error.defect)) from error
    except (PlatformError, SandboxUnavailable) as error:
        raise CannotRun(str(error)) from error
    except KeyboardInterrupt:
        raise CannotRun(say("Interrupted before every file was graded.")) from None
    if csv or junit:
        with translated_by(Catalogues.in_folder(folder)):
            _export(folder.name, batch, csv, junit)
    sys.exit(max((EXIT_CODES[one.verdict.status] for one in batch), default=EXIT_CODES["error"]))


def exercise_folder(name: str) -> Path:
    from graders.authoring.exercise import has_checks

    exercises = course_folder() / "exercises"
    if name == Path(name).name and has_checks(exercises / name):
        return exercises / name
    if has_checks(Path(name)):
        return Path(name).resolve()
    if Path(name).is_file():
        raise CannotRun(say("{name} is a file. The exercise comes first: retrylab grade EXERCISE FILE...", name=name))
    from course_app.course.loading import CourseReader

    folders = reversed(CourseReader(exercises.parent).folders())
    known = {path.name: path for each in folders for path in sorted(each.glob("exercises/*")) if has_checks(path)}
    if name in known:  # It belongs to a course that this one extends.
        return known[name]
    fact = say("{name} is neither a folder with checks nor an exercise in {folder}.", name=repr(name), folder=exercises)
    if close := get_close_matches(name, known, n=1):
        raise CannotRun(paragraph([fact, say("Did you mean `{name}`?", name=close[0])]))
    raise CannotRun(paragraph([fact, say("It has: {names}", names=list(known)) if known else ""]))


def _results(folder: Path, files: Sequence[File], jobs: int | None, *, sandbox: bool) -> Iterator[Graded]:
    if any(file.language == "go" for file in files):
        announce_go_build()
    jobs = min(jobs, len(files)) if jobs else min(usable_cores(), len(files) // FILES_WORTH_A_PROCESS)
    if jobs <= 1:
        return grade_in_turn(folder, files, sandbox=sandbox)
    from course_app.batch.pool import grade_in_pool

    return grade_in_pool(folder, files, sandbox=sandbox, jobs=jobs)


def _watch(folder: Path, paths: Sequence[str], printer: Printer, *, sandbox: bool) -> list[Graded]:
    from course_app.batch.watching import grade_on_save

    batch: list[Graded] = []
    with suppress(KeyboardInterrupt):
        for results in grade_on_save(folder, paths, sandbox=sandbox):
            click.clear()
            batch = printer.print_all(results, len(results))
            click.echo("\n" + say("Watching: save to grade again, or press Ctrl-C to stop."), err=True)
    return batch


def _export(exercise: str, batch: list[Graded], csv: str | None, junit: str | None) -> None:
    from course_app.batch.exports import junit_xml, table
    from course_app.platform.spreadsheet import csv_file, csv_text

    if csv:
        _write(csv, csv_text(table(batch)).encode() if csv == STANDARD_OUTPUT else csv_file(table(batch)))
    if junit:
        _write(junit, junit_xml(exercise, batch))


def _write(path: str, content: bytes) -> None:
    try:
        with click.open_file(path, "wb") as file:
            file.write(content)
    except OSError as error:
        raise CannotRun(say("Cannot write {path}: {reason}.", path=path, reason=error.strerror)) from error
