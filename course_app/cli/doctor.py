"""`retrylab doctor`."""

import platform
import sqlite3
import sys

import click

from course_app.operations.probes import probe
from graders.grader import Grader
from graders.model.errors import PlatformFault, SandboxUnavailable


@click.command()
def doctor() -> None:
    """Try the sandbox and say what is missing. Exits with 1 if learner code cannot be run safely here."""
    click.echo(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {platform.platform()}")
    try:
        with Grader() as grader:
            findings = [("The sandbox starts (Landlock, seccomp, limits)", ""), *probe(grader)]
    except (SandboxUnavailable, PlatformFault) as error:
        findings = [("The sandbox starts", str(error))]
    too_old = sqlite3.sqlite_version_info < (3, 35)
    findings.append(("SQLite has RETURNING", "it needs version 3.35 or newer" if too_old else ""))
    for promise, problem in findings:
        mark = click.style("FAILED", fg="red") if problem else click.style("ok    ", fg="green")
        click.echo(f"{mark}  {promise}" + (f": {problem}" if problem else ""))
    sys.exit(1 if any(problem for _, problem in findings) else 0)
