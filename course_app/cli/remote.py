"""What `fetch` and `submit` share: the way to a class's server."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from course_app.cli import CannotRun
from course_app.grading.client import Client, RequestFailed
from course_app.platform.settings import LOCAL_URL, Settings
from course_app.platform.words import say


@contextmanager
def open_client() -> Iterator[Client]:
    url = Settings.from_env().url or LOCAL_URL
    if not re.fullmatch("[!-~]+", token := os.environ.get("RETRYLAB_TOKEN", "").strip()):
        raise CannotRun(say("Set RETRYLAB_TOKEN to an API token. You can make one at {url}/account.", url=url))
    try:
        yield Client(url, token, show_progress)
    except RequestFailed as error:
        raise CannotRun(str(error)) from error


def show_progress(text: str) -> None:
    click.echo(text, err=True)


def submit_command(exercise: str, file: Path, *options: str) -> str:
    """As it can be pasted into a shell."""
    return shlex.join(["retrylab", "submit", exercise, str(file), *options])
