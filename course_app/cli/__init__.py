"""The `retrylab` command. A subcommand's module is imported only when it runs, so that each starts quickly."""

import atexit
import gc
import sys
from importlib import import_module
from pathlib import Path

import click

from course_app.platform.settings import BadSetting
from graders.words.locales import reading_in, terminal_locale

# With Python's default of 700, a server spends a sixth of its start looking for garbage that is not there.
OBJECTS_BETWEEN_COLLECTIONS = 20_000

# name: (module:command, summary). With the summaries here, `--help` imports none of them.
COMMANDS = {
    "serve": ("serve:serve", "Serve the course and grade submissions."),
    "grade": ("grade:grade", "Grade files, with no server or database."),
    "fetch": ("fetch:fetch", "Copy an exercise's task and starter from a server."),
    "submit": ("submit:submit", "Submit a file to a server, or try it there on every save."),
    "fake-server": ("fake_server:fake_server", "Play one check's scenario on a real port."),
    "new": ("new:new", "Start a course, a lesson or an exercise."),
    "check": ("check:check", "Find every problem in the course."),
    "translate": ("translate:translate", "Write or update the files that translate the course."),
    "user": ("user:user", "Add accounts, reset passwords and issue API tokens."),
    "class": ("classes:classes", "Manage classes."),
    "roster": ("roster:roster", "Import a class's roster."),
    "gradebook": ("gradebook:gradebook", "Print a class's gradebook as CSV."),
    "lti": ("lti:lti", "Connect an LMS, such as Canvas or Moodle."),
    "worker": ("worker:worker", "Grade submissions for a cluster."),
    "backup": ("backup:backup", "Save the database to a file, while the server runs."),
    "restore": ("backup:restore", "Load a backup into an empty database."),
    "doctor": ("doctor:doctor", "Try the sandbox and say what is missing."),
}


class CannotRun(click.ClickException):
    """Exits with 2, because 1 means that the learner's code or the course failed."""

    exit_code = 2


class LazyGroup(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if sys.platform == "win32":
            raise CannotRun("Retry Lab needs Linux. On Windows, run `wsl --install`, and install it inside WSL2.")
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, _, name = COMMANDS[cmd_name][0].partition(":")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> object:
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        try:
            Path.cwd()
        except FileNotFoundError:
            raise CannotRun("The current folder has been deleted. Change to another one.") from None
        try:
            with reading_in(terminal_locale()):
                return super().invoke(ctx)
        except BadSetting as error:
            raise CannotRun(str(error)) from error
        except click.FileError as error:
            raise CannotRun(error.format_message()) from error
        except OSError as error:
            if error.filename is None:
                raise
            raise CannotRun(f"Cannot use '{error.filename}': {error.strerror}.") from error


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="retrylab", prog_name="retrylab")
def main() -> None:
    """Retry Lab: a course on timeouts, retries and idempotency, with a sandboxed grader."""
    # Otherwise Python would free each library's objects as it exits, which is a quarter of a short command's time.
    atexit.register(gc.freeze)


def announce_go_build() -> None:
    """The first Go verdict on a machine would otherwise seem to hang."""
    from course_app.platform.words import say
    from graders.toolchain import is_prepared, runnable_languages

    if "go" in runnable_languages() and not is_prepared("go"):
        click.echo(say("Preparing Go's standard library, which happens once and takes about a minute."), err=True)
