"""`retrylab submit`: hand in a file from the terminal, or try it on the server on every save."""

import textwrap
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from course_app.cli import CannotRun
from course_app.cli.remote import open_client, show_progress, submit_command
from course_app.grading.client import Client
from course_app.platform.words import say
from graders.model.source import Language, UnreadableSource, language_of, read_source
from graders.report.defects import explain_with_place
from graders.report.terminal import report
from graders.words.writing import paragraph

EXIT_CODES = {"passed": 0, "failed": 1, "error": 2}


@click.command()
@click.argument("exercise")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--watch", is_flag=True, help="Hand nothing in. Run the visible checks on every save, until Ctrl-C.")
def submit(exercise: str, file: Path, *, watch: bool) -> None:
    """Submit FILE to the server at RETRYLAB_URL, with the API token in RETRYLAB_TOKEN.

    A file that ends in .go is Go, and any other is Python.
    Exits with 0 if it passes, 1 if it fails and 2 on anything else.
    """
    with open_client() as client:
        try:
            code = read_source(file)
        except UnreadableSource as error:
            raise CannotRun(explain_with_place(error.defect)) from error
        status = _watch(client, exercise, file) if watch else _hand_in(client, exercise, file, code)
    raise SystemExit(EXIT_CODES[status])


def _hand_in(client: Client, exercise: str, file: Path, code: str) -> str:
    failure_is_shown = False
    for submission in client.submit(exercise, code, _language_of(file)):
        if not failure_is_shown and (so_far := submission.get("first_failure")):
            _show_first_failure(so_far["checks"][-1])
            failure_is_shown = True
    click.echo(report(submission, str(file), code))
    if note := submission.get("note"):
        show_progress(note)
    return str(submission["status"])


def _language_of(file: Path) -> Language:
    return language_of(file) or "python"


def _show_first_failure(check: dict[str, Any]) -> None:
    show_progress(say("The check {name} has failed. The others are still running...", name=check["name"]))
    show_progress(textwrap.indent(check["message"], "  "))


def _watch(client: Client, exercise: str, file: Path) -> str:
    """Returns the status of the text that was saved last, or "error" if that has no verdict."""
    from course_app.batch.saves import saves

    how_to_hand_in = say("Watching runs only the visible checks, and hands nothing in. To hand in, run:")
    how_to_hand_in += f"\n  {submit_command(exercise, file)}"
    target, status, judged_code = file.resolve(), "error", None
    with suppress(KeyboardInterrupt):
        for _ in saves([target.parent], matters=lambda _, path: Path(path).name == target.name):
            try:
                if (code := read_source(file)) == judged_code and status != "error":
                    continue
                status = "error"
                show_progress(say("Running the visible checks..."))
                verdict = client.run_visible_checks(exercise, code, _language_of(file))
                if read_source(file) != code:  # It was saved again meanwhile, so the next round begins at once.
                    continue
                status, judged_code, text = verdict["status"], code, report(verdict, str(file), code)
            except UnreadableSource as error:
                status, text = "error", explain_with_place(error.defect)
            click.clear()
            click.echo(text)
            show_progress(f"\n{how_to_hand_in}\n" + say("Save to run the checks again, or press Ctrl-C to stop."))
    show_progress("\n" + paragraph([say("Stopped."), how_to_hand_in]))
    return status
