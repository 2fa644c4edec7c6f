"""`retrylab backup` and `retrylab restore`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from sqlalchemy import Engine
from sqlalchemy.exc import DatabaseError

from course_app.cli import CannotRun
from course_app.operations import backups
from course_app.platform.settings import Settings
from course_app.platform.storage.database import open_database


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Save the database to FILE. The server may keep running."""
    with _database("Could not back up: {reason}") as engine:
        backups.back_up(engine, file)
    click.echo(f"Saved {file} ({file.stat().st_size / 1e6:.1f} MB).")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Load the backup FILE into an empty SQLite or PostgreSQL database."""
    with _database("Could not restore: {reason}") as engine:
        backups.restore(file, engine)
    click.echo(f"Restored {file}.")


@contextmanager
def _database(failure: str) -> Iterator[Engine]:
    engine = open_database(Settings.from_env().database_url)
    try:
        yield engine
    except backups.BackupError as error:
        raise CannotRun(str(error)) from error
    except DatabaseError as error:
        raise CannotRun(failure.format(reason=error.orig)) from error
    except OSError as error:
        raise CannotRun(failure.format(reason=error)) from error
    finally:
        engine.dispose()
