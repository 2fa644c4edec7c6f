"""`retrylab fake-server`."""

from contextlib import suppress

import click

from course_app.cli import CannotRun
from course_app.cli.grade import exercise_folder
from graders.authoring.exercise import load_exercise
from graders.authoring.record import Request
from graders.judge.live import LOOPBACK, LiveServer
from graders.model.errors import AuthorError
from graders.model.text import printable
from graders.report.defects import explain_with_place
from graders.steps import NetworkFault, Reply

FAULTS = {
    "refuse": "refusing connections",
    "stall_connect": "leaving connections unanswered",
    "silence": "staying silent",
    "reset": "resetting the connection",
    "hang_up": "closing without a word",
    "crash": "staying silent (in a check, the client is killed here)",
}


def _print_event(event: Request | NetworkFault | None) -> None:
    if isinstance(event, Request):
        step = event.step
        answer = (
            FAULTS[step.kind] if isinstance(step, NetworkFault) else step.status if isinstance(step, Reply) else 400
        )
        click.echo(printable(f"{event.at:8.2f} s  {event.method} {event.target}: {answer}", 200))
    else:
        click.echo(f"{'':12}{FAULTS[event.kind] if event else 'accepting connections'}")


@click.command()
@click.argument("exercise")
@click.argument("check")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port [default: any free one].")
@click.option("--case", type=click.IntRange(min=1), default=1, show_default=True, help="Which of the check's cases.")
@click.option(
    "--outage",
    type=click.FloatRange(0, 3600),
    default=5,
    show_default=True,
    help="Seconds for which a step refuses or stalls connections.",
)
def fake_server(exercise: str, check: str, port: int, case: int, outage: float) -> None:
    """Play one check's scenario on a real loopback port, in real time, until Ctrl-C."""
    try:
        loaded = load_exercise(exercise_folder(exercise))
        checks = {each.name: each for each in loaded.checks}
        if check not in checks:
            raise CannotRun(f"{loaded.id} has no check named {check!r}. It has: {', '.join(checks)}")
        cases = checks[check].cases
        if case > len(cases):
            raise CannotRun(f"{check} has no case {case}: its last is {len(cases)}.")
        server = LiveServer(cases[case - 1].server, loaded.checks_path, port=port, outage_seconds=outage)
        click.echo(f"Playing {check} (case {case} of {len(cases)}) at http://{LOOPBACK}:{server.port}")
        with suppress(KeyboardInterrupt):
            server.serve(_print_event)
    except AuthorError as error:
        raise CannotRun(explain_with_place(error.defect)) from error
    except OSError as error:
        raise CannotRun(f"Cannot listen on port {port}: {error.strerror}.") from error
