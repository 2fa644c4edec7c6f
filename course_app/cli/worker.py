"""`retrylab worker`: grading for a cluster."""

import click

from course_app.batch.grading import usable_cores
from course_app.cli import CannotRun
from course_app.platform.logs import configure_logging
from course_app.platform.settings import Settings
from graders.grader import Grader
from graders.model.errors import PlatformError, SandboxUnavailable
from graders.words.locales import ENGLISH, reading_in


@click.command()
@click.option("--workers", type=click.IntRange(1, 256), help="Grading processes.  [default: one a core, up to 8]")
@reading_in(ENGLISH)
def worker(workers: int | None) -> None:
    """Grade for the servers that share RETRYLAB_DATABASE_URL and RETRYLAB_BROKER_URL."""
    settings = Settings.from_env()
    if not settings.broker_url:
        raise CannotRun("Set RETRYLAB_BROKER_URL and RETRYLAB_DATABASE_URL. On one machine, `retrylab serve` grades.")
    from course_app.grading.queue.cluster import run_workers

    try:
        with Grader(preload=[]):
            pass
    except (SandboxUnavailable, PlatformError) as error:
        raise CannotRun(str(error)) from error
    configure_logging()
    run_workers(settings, settings.broker_url, processes=workers or default_workers())


def default_workers() -> int:
    return min(usable_cores(), 8)
