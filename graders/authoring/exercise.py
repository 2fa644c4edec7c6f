"""An exercise folder, as far as grading needs it: the starter's entry point and the checks."""

import ast
import hashlib
import inspect
from functools import cached_property, lru_cache
from pathlib import Path

from msgspec import Struct

from graders.authoring.authored import authored, execute, read_authored
from graders.authoring.checks import Check, source_digest
from graders.authoring.front_matter import read_offer, read_settings
from graders.authoring.languages import go_name
from graders.authoring.modules import find_helpers, find_provided
from graders.authoring.suites.suite import Suite, Test, suite_digest
from graders.authoring.titles import is_test_file
from graders.authoring.version import engine_digest, folder_digest
from graders.model.defects import Misuse
from graders.model.errors import AuthorError
from graders.model.source import SUFFIXES, Language, answering_in
from graders.report.phrases import full_title, translated_by
from graders.wire.modules import Module
from graders.wire.offer import NO_OFFER, Offer
from graders.words.catalogues import Catalogues

_DEFERS_ITS_BODY = (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)


class Exercise(Struct, frozen=True, dict=True):
    id: str
    folder: Path
    entry: str
    starter: str
    checks_source: str
    other_files: str = ""  # a digest of what else lies in the folder, since a check may read it
    helpers: tuple[Module, ...] = ()  # the course's modules that the checks import
    provided: tuple[Module, ...] = ()  # the modules that the learner's code may import
    offer: Offer = NO_OFFER  # the libraries that it may import besides the usual ones
    suite: Suite | None = None  # the test files, where they take the place of a checks.py
    go_starter: str | None = None

    @property
    def languages(self) -> tuple[Language, ...]:
        return ("python",) if self.go_starter is None else ("python", "go")

    def starter_in(self, language: Language) -> str:
        return self.starter if language == "python" else self.go_starter or ""

    def solution_path(self, language: Language) -> Path:
        return self.folder / f"solution{SUFFIXES[language]}"

    @property
    def version(self) -> str:
        """Changes with whatever can change a verdict."""
        modules = (f"{module.name} {module.source}" for module in (*self.helpers, *self.provided))
        parts = (self.starter, self.checks_source, self.other_files, *modules, *self.offer.versions, engine_digest())
        parts += (suite_digest(self.suite),) if self.suite else ()
        return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]

    @cached_property
    def catalogues(self) -> Catalogues:
        """The translations of its checks' titles and messages: a file `TAG.po` in its folder for each locale."""
        return Catalogues.in_folder(self.folder)

    def title_of(self, check: Check | Test) -> str:
        """In the reader's locale."""
        with translated_by(self.catalogues):
            return full_title(check.title, check.parameters)

    @property
    def literal_messages(self) -> frozenset[str]:
        """The messages that stand word for word in the checks, and so can hold nothing from a run."""
        return _literal_messages(self.checks_source).union(*(_literal_messages(each.source) for each in self.helpers))

    @property
    def checks_path(self) -> Path:
        return self.folder / (self.suite.test_files[0] if self.suite else "checks.py")

    @property
    def checks(self) -> tuple[Check, ...] | tuple[Test, ...]:
        """For listing. Grading takes a fresh copy from checks_for."""
        return self.checks_in("python")

    def checks_in(self, language: Language) -> tuple[Check, ...] | tuple[Test, ...]:
        return self.suite.tests if self.suite else _listed(self, language)

    def path_of(self, check: Check | Test) -> Path:
        return self.folder / check.file if isinstance(check, Test) else self.checks_path

    def checks_for(self, source: str, language: Language = "python") -> tuple[Check, ...]:
        """Visible checks come first, so that code cannot print what it learned in a hidden one."""
        source_digest.set(hashlib.sha256(source.encode()).hexdigest())
        with answering_in(language):
            namespace = execute(self.checks_path, self.checks_source, self.helpers)
        found = {value.name: value for value in namespace.values() if isinstance(value, Check)}
        applying = (check for check in found.values() if language in check.languages)
        return tuple(sorted(applying, key=lambda check: check.hidden))


@lru_cache(maxsize=2048)
def _listed(exercise: Exercise, language: Language) -> tuple[Check, ...]:
    return exercise.checks_for("", language)


@lru_cache(maxsize=512)
def _literal_messages(source: str) -> frozenset[str]:
    found = set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Assert(msg=ast.Constant(str(message))) | ast.Call(
                ast.Name("fail") | ast.Attribute(attr="fail"), [ast.Constant(str(message)), *_]
            ):
                found.add(message)
            case ast.Call(ast.Name("by_language") | ast.Attribute(attr="by_language"), keywords=keywords):
                values = (each.value.value for each in keywords if isinstance(each.value, ast.Constant))
                found.update(value for value in values if isinstance(value, str))
    return frozenset(found)


def _entry_point(path: Path, starter: str, fallback: str = "") -> str:
    with authored(path):
        body = ast.parse(starter, str(path)).body
    for kinds in ((ast.FunctionDef, ast.AsyncFunctionDef), (ast.ClassDef,)):
        if public := [node.name for node in body if isinstance(node, kinds) and not node.name.startswith("_")]:
            return public[-1]
    if fallback:
        return fallback
    raise AuthorError(Misuse("no_entry_point", path=str(path), line=1))


def _reject_repeated_names(path: Path, source: str) -> None:
    seen = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and node.decorator_list:
            if node.name in seen:
                raise AuthorError(Misuse("repeated_name", node.name, path=str(path), line=node.lineno))
            seen.add(node.name)


def find_test_files(folder: Path) -> list[Path]:
    """None beside a checks.py, where they are the author's own business."""
    if (folder / "checks.py").exists():
        return []
    return sorted(filter(is_test_file, folder.glob("*.py")))


def has_checks(folder: Path) -> bool:
    return (folder / "checks.py").is_file() or bool(find_test_files(folder))


def _load_tests(folder: Path, starter: str, test_files: list[Path], offer: Offer) -> Exercise:
    from graders.authoring.suites.loading import load_suite  # most exercises need none of it

    provided = find_provided(folder)
    suite = load_suite(folder, test_files, read_settings(folder / "task.md").module, provided)
    if not suite.tests:
        raise AuthorError(Misuse("no_test", path=str(test_files[0]), line=1))
    # Tests need no entry point. It tells which file is the answer when a student hands in several.
    entry = _entry_point(folder / "starter.py", starter, suite.module)
    return Exercise(folder.name, folder, entry, starter, "", provided=provided, offer=offer, suite=suite)


def _reject_what_go_lacks(exercise: Exercise) -> None:
    if not go_name(exercise.starter_in("go"), exercise.entry):
        raise AuthorError(Misuse("no_go_entry_point", exercise.entry, path=str(exercise.folder / "starter.go"), line=1))
    if not (checks := _listed(exercise, "go")):
        raise AuthorError(Misuse("no_check_in_go", path=str(exercise.checks_path), line=1))
    for check in checks:
        if check.shares_state:
            raise AuthorError(Misuse("not_in_go", check.name, path=str(exercise.checks_path), line=check.line))


def load_exercise(folder: Path) -> Exercise:
    folder = folder.resolve()
    starter = read_authored(folder / "starter.py")
    offer = read_offer(folder / "task.md")
    go_starter = read_authored(folder / "starter.go") if (folder / "starter.go").exists() else None
    if test_files := find_test_files(folder):
        if go_starter is not None:
            raise AuthorError(Misuse("no_check_in_go", path=str(folder / "starter.go"), line=1))
        return _load_tests(folder, starter, test_files, offer)
    entry = _entry_point(folder / "starter.py", starter)
    source = read_authored(folder / "checks.py")
    helpers, provided = find_helpers(folder / "checks.py", source), find_provided(folder)
    exercise = Exercise(
        folder.name,
        folder,
        entry,
        starter,
        source,
        folder_digest(folder),
        helpers,
        provided,
        offer,
        go_starter=go_starter,
    )
    if not exercise.checks:
        raise AuthorError(Misuse("no_check", path=str(exercise.checks_path), line=1))
    for check in (check for language in exercise.languages for check in _listed(exercise, language)):
        if any(test(check.function) for test in _DEFERS_ITS_BODY):
            raise AuthorError(Misuse("never_runs", check.name, path=str(exercise.checks_path), line=check.line))
    _reject_repeated_names(exercise.checks_path, exercise.checks_source)
    if go_starter is not None:
        _reject_what_go_lacks(exercise)
    return exercise
