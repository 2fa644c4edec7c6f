"""An exercise folder, as far as grading needs it: the starter's entry point and the checks."""

import ast
import hashlib
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from graders.authoring.authored import authored, compile_file, execute
from graders.authoring.checks import Check, source_digest
from graders.model.errors import AuthorError
from graders.model.source import UnreadableSource, read_source

_compile = lru_cache(maxsize=512)(compile_file)


class Exercise(Struct, frozen=True):
    id: str
    folder: Path
    entry: str
    starter: str
    checks_source: str

    @property
    def version(self) -> str:
        return hashlib.sha256(f"{self.starter}\0{self.checks_source}".encode()).hexdigest()[:16]

    @property
    def checks_path(self) -> Path:
        return self.folder / "checks.py"

    @property
    def checks(self) -> tuple[Check, ...]:
        """For listing. Grading takes a fresh copy from checks_for."""
        return _listed(self)

    def checks_for(self, source: str) -> tuple[Check, ...]:
        """Visible checks come first, so that code cannot print what it learned in a hidden one."""
        source_digest.set(hashlib.sha256(source.encode()).hexdigest())
        namespace = execute(_compile(self.checks_path, self.checks_source))
        found = {value.name: value for value in namespace.values() if isinstance(value, Check)}
        return tuple(sorted(found.values(), key=lambda check: check.hidden))


@lru_cache(maxsize=2048)
def _listed(exercise: Exercise) -> tuple[Check, ...]:
    return exercise.checks_for("")


def read_authored(path: Path) -> str:
    try:
        return read_source(path)
    except UnreadableSource as error:
        raise AuthorError(path, None, str(error).replace(str(path), "This file")) from None


def _entry_point(path: Path, starter: str) -> str:
    with authored(path):
        body = ast.parse(starter, str(path)).body
    for kinds in ((ast.FunctionDef, ast.AsyncFunctionDef), (ast.ClassDef,)):
        if public := [node.name for node in body if isinstance(node, kinds) and not node.name.startswith("_")]:
            return public[-1]
    raise AuthorError(path, 1, "The starter has no public function or class. Define the one that the checks call.")


def _reject_repeated_names(path: Path, source: str) -> None:
    seen = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and node.decorator_list:
            if node.name in seen:
                raise AuthorError(path, node.lineno, f"A second {node.name} hides the first. Rename one of them.")
            seen.add(node.name)


def load_exercise(folder: Path) -> Exercise:
    folder = folder.resolve()
    starter = read_authored(folder / "starter.py")
    entry = _entry_point(folder / "starter.py", starter)
    exercise = Exercise(folder.name, folder, entry, starter, read_authored(folder / "checks.py"))
    if not exercise.checks:
        raise AuthorError(exercise.checks_path, 1, "There is no check. Put @check(...) above a function.")
    _reject_repeated_names(exercise.checks_path, exercise.checks_source)
    return exercise
