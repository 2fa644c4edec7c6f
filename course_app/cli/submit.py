"""`retrylab submit`: hand in a file from the terminal."""

import os
import re
from pathlib import Path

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
        submission = Client(url, token, lambda news: click.echo(news, err=True)).submit(exercise, code)
    except UnreadableSource as error:
        raise CannotRun(explain_with_place(error.defect)) from error
    except SubmitFailed as error:
        raise CannotRun(str(error)) from error
    click.echo(report(submission, str(file), code))
    raise SystemExit(EXIT_CODES[submission["status"]])
