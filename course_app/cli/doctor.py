"""`retrylab doctor`."""

import platform
import sqlite3
import sys

import click

from course_app.campus.probes import probe_campus
from course_app.cli import announce_go_build
from course_app.operations.probes import probe, probe_go
from course_app.platform.settings import Settings
from graders.grader import Grader
from graders.model.errors import AuthorError, PlatformError, SandboxUnavailable
from graders.report.defects import explain
from graders.toolchain import find_go
from graders.words.locales import ENGLISH, reading_in


def _report_go() -> bool:
    """Go is optional, so its absence is no failure."""
    try:
        go = find_go()
    except AuthorError as error:
        click.echo(f"No Go, so only Python can be graded. {explain(error.defect)}")
        return False
    click.echo(f"{go.version} at {go.command}")
    announce_go_build()
    return True


@click.command()
@reading_in(ENGLISH)
def doctor() -> None:
    """Try the sandbox, and any sign-on and mail that are set up. Exits with 1 if one of them does not work."""
    click.echo(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {platform.platform()}")
    has_go = _report_go()
    try:
        with Grader() as grader:
            findings = [("The sandbox starts (Landlock, seccomp, limits)", ""), *probe(grader)]
            findings += probe_go(grader) if has_go else ()
    except (SandboxUnavailable, PlatformError) as error:
        findings = [("The sandbox starts", str(error))]
    too_old = sqlite3.sqlite_version_info < (3, 35)
    findings.append(("SQLite has RETURNING", "it needs version 3.35 or newer" if too_old else ""))
    findings += probe_campus(Settings.from_env())
    for promise, problem in findings:
        mark = click.style("FAILED", fg="red") if problem else click.style("ok    ", fg="green")
        click.echo(f"{mark}  {promise}" + (f": {problem}" if problem else ""))
    sys.exit(1 if any(problem for _, problem in findings) else 0)
