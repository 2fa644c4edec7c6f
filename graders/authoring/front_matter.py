"""The settings at the top of an exercise's task.md that grading depends on."""

import re
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, convert
from msgspec.structs import replace

from graders.authoring.authored import authored
from graders.model.errors import AuthorError
from graders.wire.offer import NO_OFFER, Offer

_FRONT_MATTER = re.compile(r"---+[ \t]*\n(.*?)^---+[ \t]*$", re.DOTALL | re.MULTILINE)


class TaskSettings(Struct, frozen=True):
    libraries: tuple[str, ...] | str = ()  # on offer besides the usual ones
    module: str = "solution"  # the name under which a test file imports the learner's code


def _front_matter(task: Path) -> str:
    text = ""
    with suppress(OSError):  # `grade` needs no task, and `check` reports one that cannot be read.
        text = task.read_text(encoding="utf-8-sig", errors="replace")
    return found[1] if (found := _FRONT_MATTER.match(text)) else ""


def read_settings(task: Path) -> TaskSettings:
    if not (text := _front_matter(task)):
        return TaskSettings()
    import yaml

    with authored(task):
        return convert(yaml.load(text, yaml.BaseLoader) or {}, TaskSettings)


def read_offer(task: Path) -> Offer:
    listed = read_settings(task).libraries
    if not listed:
        return NO_OFFER
    from graders.authoring.libraries import find_offer

    try:
        return find_offer(listed.replace(",", " ").split() if isinstance(listed, str) else listed, task.parent)
    except AuthorError as error:
        line = 2 + _front_matter(task).partition("libraries")[0].count("\n")
        raise AuthorError(replace(error.defect, path=str(task), line=line)) from None
