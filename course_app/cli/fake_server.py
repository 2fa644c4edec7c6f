"""`retrylab fake-server`."""

import signal
from contextlib import suppress
from functools import partial

import click

from course_app.cli import CannotRun
from course_app.cli.grade import exercise_folder
from graders.authoring.exercise import load_exercise
from graders.authoring.record import Request
from graders.judge.live import LOOPBACK, LiveServer, Outage
from graders.model.errors import AuthorError
from graders.model.text import printable
from graders.report.defects import explain_with_place
from graders.steps import BadCertificate, NetworkFault, Reply

FAULTS = {
    "refuse": "refusing connections",
    "stall_connect": "leaving connections unanswered",
    "dns_failure": "refusing connections (in a check, the name is not found)",
    "stall_handshake": "leaving the handshake unanswered",
    "corrupt_record": "sending a corrupt TLS record",
    "silence": "staying silent",
    "reset": "resetting the connection",
    "hang_up": "closing without a word",
    "crash": "staying silent (in a check, the client is killed here)",
}


def _played(attempt: Request) -> str:
    match step := attempt.step:
        case NetworkFault():
            return FAULTS[step.kind]
        case BadCertificate():
            return "the client rejected the certificate"
        case Reply():
            return str(step.status)
    return "400" if attempt.method else "the client left"


def _print_event(event: Request | Outage, with_host: bool) -> None:
    host = f"{event.host}  " if with_host else ""
    if isinstance(event, Outage):
        click.echo(f"{'':12}{host}{FAULTS[event.step.kind] if event.step else 'accepting connections'}")
    else:
        sent = f"{event.method} {event.target}" if event.method else "no request"
        click.echo(printable(f"{event.at:8.2f} s  {host}{sent}: {_played(event)}", 200))


def _play(server: LiveServer, title: str) -> None:
    several = len(server.ports) > 1
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the authority's file is removed
    with server.certificates.authority.cert_pem.tempfile() as authority, suppress(KeyboardInterrupt):
        click.echo(f"Playing {title} at http://{LOOPBACK}:{server.port}")
        for port in server.ports if several else ():
            click.echo(f"  {port.host} is at http://{LOOPBACK}:{port.number}")
        click.echo(f"https works too. Its certificate authority is in {authority}", err=True)
        server.serve(partial(_print_event, with_host=several))


@click.command()
@click.argument("exercise")
@click.argument("check")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The first host's port [default: any free one].")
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
        if loaded.suite:
            raise CannotRun(f"{loaded.id} is graded by a test file, so it has no scenario to play.")
        checks = {each.name: each for each in loaded.checks_for("")}
        if check not in checks:
            raise CannotRun(f"{loaded.id} has no check named {check!r}. It has: {', '.join(checks)}")
        cases = checks[check].cases
        if case > len(cases):
            raise CannotRun(f"{check} has no case {case}: its last is {len(cases)}.")
        server = LiveServer(cases[case - 1].server, loaded.checks_path, port=port, outage_seconds=outage)
        _play(server, f"{check} (case {case} of {len(cases)})")
    except AuthorError as error:
        raise CannotRun(explain_with_place(error.defect)) from error
    except OSError as error:
        raise CannotRun(f"Cannot listen on port {port}: {error.strerror}.") from error
    except OverflowError as error:
        raise CannotRun(f"Each host needs a port, and there are too few from {port} on.") from error
