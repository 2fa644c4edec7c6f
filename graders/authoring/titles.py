"""The title of a check or a test: the first line of its docstring, or else its name in words."""

import re
from pathlib import PurePath

from graders.model.text import printable

NAME_CHARACTERS = 150


def title_of_check(name: str, docstring: str | None) -> str:
    words = name.replace("_", " ")
    return (docstring or words[:1].upper() + words[1:]).partition("\n")[0].removesuffix(".")


def title_of_test(name: str, docstring: str | None) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.removeprefix("test")).replace("_", " ").strip()
    return printable(title_of_check(words, docstring) or name, NAME_CHARACTERS)


def is_test_file(path: PurePath) -> bool:
    return (path.match("test_*.py") or path.match("*_test.py")) and not path.name.startswith((".", "#"))
