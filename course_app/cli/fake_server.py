"""`retrylab fake-server`."""

import signal
from contextlib import suppress
from functools import partial

import click

from course_app.cli import CannotRun
from course_app.cli.grade import exercise_folder
from course_app.platform.words import say
from graders.authoring.exercise import load_exercise
from graders.authoring.record import Request
from graders.judge.live import LOOPBACK, LiveServer, Outage
from graders.model.errors import AuthorError
from graders.model.text import printable
from graders.report.defects import explain_with_place
from graders.report.quantities import moment
from graders.steps import BadCertificate, NetworkFault, Reply
from graders.words.templates import translatable

FAULTS = {
    # Translators: what the fake server is doing, in its log of requests.
    "refuse": translatable("refusing connections"),
    "stall_connect": translatable("leaving connections unanswered"),
    "dns_failure": translatable("refusing connections (in a check, the name is not found)"),
    "stall_handshake": translatable("leaving the handshake unanswered"),
    "stall_upload": translatable("leaving the request unanswered, and then resetting the connection"),
    "corrupt_record": translatable("sending a corrupt TLS record"),
    "silence": translatable("staying silent"),
    "reset": translatable("resetting the connection"),
    "hang_up": translatable("closing without an answer"),
    "crash": translatable("staying silent (in a check, the client is killed here)"),
}


def _played(attempt: Request) -> str:
    match step := attempt.step:
        case NetworkFault():
            return say(FAULTS[step.kind])
        case BadCertificate():
            return say("the client rejected the certificate")
        case Reply():
            return str(step.status)
    return "400" if attempt.method else say("the client left")


def _print_event(event: Request | Outage, with_host: bool) -> None:
    host = f"{event.host}  " if with_host else ""
    if isinstance(event, Outage):
        doing = say(FAULTS[event.step.kind]) if event.step else say("accepting connections")
        click.echo(f"{'':12}{host}{doing}")
    else:
        sent = f"{event.method} {event.target}" if event.method else say("no request")
        click.echo(printable(f"{moment(event.at):>10}  {host}{sent}: {_played(event)}", 200))


def _play(server: LiveServer, check: str, case: int, cases: int) -> None:
    several = len(server.ports) > 1
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the authority's file is removed
    with server.certificates.authority.cert_pem.tempfile() as authority, suppress(KeyboardInterrupt):
        facts = {"check": check, "case": case, "cases": cases, "url": f"http://{LOOPBACK}:{server.port}"}
        click.echo(say("Playing {check} (case {case} of {cases}) at {url}", **facts))
        for port in server.ports if several else ():
            url = f"http://{LOOPBACK}:{port.number}"
            click.echo("  " + say("{host} is at {url}", host=port.host, url=url))
        click.echo(say("https works too. Its certificate authority is in {path}", path=authority), err=True)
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
            raise CannotRun(say("{id} is graded by a test file, so it has no scenario to play.", id=loaded.id))
        checks = {each.name: each for each in loaded.checks_for("")}
        if check not in checks:
            facts = {"id": loaded.id, "name": repr(check), "names": list(checks)}
            raise CannotRun(say("{id} has no check named {name}. It has: {names}", **facts))
        cases = checks[check].cases
        if case > len(cases):
            raise CannotRun(
                say("{check} has no case {case}: its last is {last}.", check=check, case=case, last=len(cases))
            )
        server = LiveServer(cases[case - 1].server, loaded.checks_path, port=port, outage_seconds=outage)
        _play(server, check, case, len(cases))
    except AuthorError as error:
        raise CannotRun(explain_with_place(error.defect)) from error
    except OSError as error:
        raise CannotRun(
            say("Cannot listen on port {port}: {reason}.", port=str(port), reason=error.strerror)
        ) from error
    except OverflowError as error:
        raise CannotRun(say("Each host needs a port, and there are too few from {port} on.", port=str(port))) from error
