"""`retrylab fetch`: copy an exercise from a server, to work on it in one's own editor."""

from pathlib import Path

import click

from course_app.cli.remote import open_client, submit_command
from course_app.platform.words import say
from course_app.workbench.local_copy import Outcome, answer_name, write_local_copy
from graders.model.source import LANGUAGES, Language
from graders.words.templates import translatable

_OUTCOMES = {
    Outcome.WRITTEN: translatable("Wrote {path}"),
    Outcome.UP_TO_DATE: translatable("{path} is up to date."),
    Outcome.WORK_KEPT: translatable("Kept your work in {path}."),
    Outcome.OTHER_KEPT: translatable(
        "Kept {path}, which differs from the server's. To get that one, remove yours and fetch again."
    ),
}


@click.command()
@click.argument("exercise")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), required=False)
@click.option("--language", type=click.Choice(LANGUAGES), help="Default: the one that the exercise's page opens in.")
def fetch(exercise: str, folder: Path | None, language: Language | None) -> None:
    """Copy the task, the starter and any provided modules into FOLDER, by default one named after the exercise.

    It never changes a file that exists. It needs RETRYLAB_URL and RETRYLAB_TOKEN, as `submit` does.
    """
    folder = folder or Path(exercise)
    with open_client() as client:
        handout = client.handout(exercise, language)
        for path, outcome in write_local_copy(handout, client.url, folder):
            click.echo(say(_OUTCOMES[outcome], path=path))
    answer = folder / answer_name(handout)
    click.echo("\n" + say("To run the visible checks on every save:"))
    click.echo(f"  {submit_command(exercise, answer, '--watch')}")
    click.echo(say("To hand in:"))
    click.echo(f"  {submit_command(exercise, answer)}")
