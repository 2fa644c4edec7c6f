"""The manual names everything that an operator can set or run."""

import re

import click

from course_app.cli import main
from course_app.platform.settings import PACKAGE, Settings


def commands(group=main, prefix="retrylab"):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def variables_in(*files):
    return {name for file in files for name in re.findall(r"RETRYLAB_[A-Z_]+", file.read_text())}


def test_the_settings_page_lists_exactly_the_settings(repository):
    read = variables_in(*PACKAGE.rglob("*.py")) | {f"RETRYLAB_{name.upper()}" for name in Settings.__annotations__}
    assert variables_in(repository / "docs/settings.md") == read
    assert variables_in(*repository.glob("docs/*.md")) == read


def test_the_settings_page_lists_exactly_the_commands(repository):
    listed = re.findall(r"^\| `(retrylab(?: [a-z-]+)+)", (repository / "docs/settings.md").read_text(), re.MULTILINE)
    assert sorted(listed) == sorted(name for name, _ in commands())


def test_every_option_is_documented(repository):
    manual = "".join(page.read_text() for page in repository.glob("docs/*.md"))
    options = [(name, max(p.opts, key=len)) for name, command in commands() for p in command.params]
    assert [(name, option) for name, option in options if option.startswith("--") and option not in manual] == []


def test_every_metric_is_documented(repository, app_context, app):
    exported = re.findall(r"# HELP (retrylab_\w+)", app.extensions["metrics"].text().decode())
    assert set(exported) == set(re.findall(r"`(retrylab_\w+)`", (repository / "docs/deployment.md").read_text()))
