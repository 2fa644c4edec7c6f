"""`retrylab new`."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from course_app.authoring import scaffolds
from course_app.cli import CannotRun
from course_app.platform.settings import BUNDLED_COURSE, course_folder


@click.group()
def new() -> None:
    """Start a course, a lesson or an exercise. Each works as it is, ready to be rewritten."""


@new.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--bundled", is_flag=True, help="Start from a copy of the bundled course.")
@click.option("--extends", metavar="BASE", help="Build on a course without copying it: retrylab, or a course's folder.")
def course(folder: Path, *, bundled: bool, extends: str | None) -> None:
    """Make a course in DIR, with a pytest file that checks it."""
    if bundled and extends:
        raise click.UsageError("Choose one: --bundled copies a course, and --extends builds on one.")
    with _plain_errors():
        if extends:
            scaffolds.new_extension(folder, extends)
        else:
            scaffolds.new_course(folder, bundled=bundled)
    click.echo(f"Created a course in {folder}. To see it, and to prove it right:\n")
    click.echo(f"  cd {shlex.quote(str(folder))}\n  retrylab serve --reload\n  retrylab check")


@new.command()
@click.argument("lesson_id", metavar="ID")
def lesson(lesson_id: str) -> None:
    """Add a lesson at the end of the course."""
    with _plain_errors():
        path = scaffolds.new_lesson(own_course(), lesson_id)
    click.echo(f"Created {os.path.relpath(path)}, and {path.stem}.py beside it for its scenarios.")


@new.command()
@click.argument("exercise_id", metavar="ID")
@click.option("--plain", is_flag=True, help="A plain function, with no HTTP.")
def exercise(exercise_id: str, *, plain: bool) -> None:
    """Add an exercise: a task, a starter, a solution, a check and a sample mistake."""
    with _plain_errors():
        task = scaffolds.new_exercise(own_course(), exercise_id, plain=plain)
    click.echo(f"Created {os.path.relpath(task.parent)}. To give it a place, add this paragraph to a lesson:\n")
    click.echo(f"  {scaffolds.embed(exercise_id)}")


def own_course() -> Path:
    """The bundled course is the default for serving, but new content must not be written into the installed package."""
    folder = course_folder()
    if folder == BUNDLED_COURSE != Path.cwd() and not os.environ.get("RETRYLAB_COURSE"):
        raise CannotRun("This folder is not a course. Change to one, or make one with `retrylab new course DIR`.")
    return folder


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (scaffolds.CannotCreate, OSError) as error:
        raise CannotRun(str(error)) from error
