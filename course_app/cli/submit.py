"""`retrylab submit`: hand in a file from the terminal."""

import os
import re
import textwrap
from pathlib import Path
from typing import Any

import click

from course_app.cli import CannotRun
from course_app.grading.client import Client, SubmitFailed
from course_app.platform.settings import LOCAL_URL, Settings
from graders.model.source import UnreadableSource, read_source
from graders.report.defects import explain_with_place
from graders.report.terminal import report

EXIT_CODES = {"passed": 0, "failed": 1, "error": 2}


@click.command()
@click.argument("exercise")
@click.argument("file", type=click.Path(path_type=Path))
def submit(exercise: str, file: Path) -> None:
    """Submit FILE to the server at RETRYLAB_URL, with the API token in RETRYLAB_TOKEN.

    Exits with 0 if it passes, 1 if it fails and 2 on anything else.
    """
    url = Settings.from_env().url or LOCAL_URL
    if not re.fullmatch("[!-~]+", token := os.environ.get("RETRYLAB_TOKEN", "").strip()):
        raise CannotRun(f"Set RETRYLAB_TOKEN to an API token. You can make one at {url}/account.")
    try:
        code = read_source(file)
        failure_is_shown = False
        for submission in Client(url, token, _show_progress).submit(exercise, code):
            if not failure_is_shown and (so_far := submission.get("first_failure")):
                _show_first_failure(so_far["checks"][-1])
                failure_is_shown = True
    except UnreadableSource as error:
        raise CannotRun(explain_with_place(error.defect)) from error
    except SubmitFailed as error:
        raise CannotRun(str(error)) from error
    click.echo(report(submission, str(file), code))
    raise SystemExit(EXIT_CODES[submission["status"]])


def _show_progress(text: str) -> None:
    click.echo(text, err=True)


def _show_first_failure(check: dict[str, Any]) -> None:
    _show_progress(f"The check {check['name']} has failed. The others are still running...")
    _show_progress(textwrap.indent(check["message"], "  "))
