"""Finds a course's own modules: the helpers that its checks and scenarios import, and those provided to learners."""

import ast
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import Path

from graders.authoring.authored import compile_file, read_authored
from graders.model.defects import Misuse
from graders.model.errors import AuthorError
from graders.protocol import FILENAME, ON_OFFER
from graders.wire.modules import Module

PROVIDED = "provided"
_RESERVED = {*sys.stdlib_module_names, *ON_OFFER, "graders", "solution", Path(FILENAME).stem}


def find_helpers(path: Path, source: str) -> tuple[Module, ...]:
    """Every module of the course that this file imports, directly or through another one."""
    folders = _search_path(path)
    found: dict[str, Module | None] = {}
    unread = [Module("", str(path), source)]
    for importer in unread:
        compile_file(Path(importer.path), importer.source)  # A syntax error is the author's, with its line.
        for name in sorted(set(_imported_names(importer)) - found.keys()):
            module = found[name] = _find(name, folders)
            unread += [module] if module else []
    return tuple(unread[1:])


def find_provided(exercise: Path) -> tuple[Module, ...]:
    """The modules in an exercise's `provided` folder. Their paths start there, since learners see them."""
    folder, names = exercise / PROVIDED, set[str]()
    for path in folder.rglob("*.py"):
        parts = path.relative_to(folder).with_suffix("").parts
        if any(part.startswith((".", "#")) for part in parts):
            continue
        if parts[0] in _RESERVED or not all(map(str.isidentifier, parts)):
            raise AuthorError(Misuse("bad_module_name", ".".join(parts), path=str(path), line=1))
        names.update(_with_parents(".".join(parts).removesuffix(".__init__")))
    modules = [module for name in sorted(names) if (module := _find(name, [folder]))]
    for module in modules:
        compile_file(Path(module.path), module.source)
    return tuple(Module(each.name, Path(each.path).relative_to(folder).as_posix(), each.source) for each in modules)


def _search_path(path: Path) -> list[Path]:
    """The file's own folder, and each one above it up to the course's. An exercise may also lie in no course."""
    home = path.parent
    if home.parent.name == "exercises":
        return [home, home / PROVIDED, home.parent, home.parent.parent]
    return [home, home.parent] if home.name == "lessons" else [home, home / PROVIDED]


def _imported_names(module: Module) -> Iterator[str]:
    """Each name that may be a module. In `from a import b`, only the disk tells whether `a.b` is one."""
    for node in _statements(ast.parse(module.source)):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _with_parents(alias.name)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):  # A relative import that leads nowhere fails when it runs, with its line.
                package = resolve_name("." * node.level + (node.module or ""), module.package)
                for alias in node.names:
                    yield from _with_parents(f"{package}.{alias.name}")


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """At any depth. It is several times quicker than `ast.walk`, which also enters every expression."""
    for part in ast.iter_child_nodes(node):
        if not isinstance(part, ast.expr):
            yield part
            yield from _statements(part)


def _with_parents(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[:end]) for end in range(1, len(parts) + 1)]


def _find(name: str, folders: Sequence[Path]) -> Module | None:
    """The first folder that has the top-level name must have the rest of it too, as in Python."""
    top, *rest = name.split(".")
    if top in _RESERVED:
        return None
    home = next((each for each in folders if (each / f"{top}.py").is_file() or _is_package(each / top)), None)
    if home is None:
        return None
    stem = home.joinpath(top, *rest)
    for path in (stem / "__init__.py", stem.with_suffix(".py")):
        if path.is_file():
            return Module(name, str(path), read_authored(path))
    return Module(name, str(stem / "__init__.py"), "") if _is_package(stem) else None


def _is_package(folder: Path) -> bool:
    """It needs no `__init__.py`. An exercise is not one, though its id may be the name of a library."""
    return folder.is_dir() and not (folder / "task.md").exists() and any(folder.rglob("*.py"))
