"""Finds an exercise's libraries, and all that they depend on, from the metadata of what is installed.

Importing this is slow, so only an exercise that lists libraries does.
"""

import importlib.util
import inspect
import shlex
import sys
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from graders.model.defects import LibraryProblem
from graders.model.errors import AuthorError
from graders.wire.offer import Offer, TopModule

_OURS = ("graders", "course_app")  # The second holds the bundled course, with its solutions.


def find_offer(listed: Iterable[str], exercise: Path) -> Offer:
    """Raises AuthorError without a place, which the caller knows."""
    names: list[str] = []
    found: dict[str, metadata.Distribution] = {}
    followed: set[tuple[str, str]] = set()
    for text in listed:
        if text not in sys.stdlib_module_names:
            requirement = _requirement(text)
            _follow(requirement, str(requirement), found, followed)
            names.append(_import_name(found[canonicalize_name(requirement.name)], text))
    modules = sorted({module for each in found.values() for module in _modules(each)}, key=lambda each: each.path)
    for module in modules:
        if module.name in _OURS or exercise.is_relative_to(Path(module.path).resolve()):
            raise AuthorError(LibraryProblem("exposes_course", module.name))
    data = {str(path) for each in found.values() for path in _top_paths(each)} - {each.path for each in modules}
    versions = sorted(f"{name}=={each.version}" for name, each in found.items())
    return Offer(tuple(dict.fromkeys(names)), tuple(versions), tuple(modules), tuple(sorted(data)))


def _requirement(text: str) -> Requirement:
    """A library may also be listed under the name that it is imported by, such as `yaml`."""
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        raise AuthorError(LibraryProblem("bad_name", text)) from None
    if not _installed(requirement.name):
        requirement.name = metadata.packages_distributions().get(requirement.name, [requirement.name])[0]
    return requirement


def _installed(name: str) -> metadata.Distribution | None:
    """Never from the current folder, which may hold submissions."""
    folders = [entry for entry in sys.path if Path(entry).resolve() != Path.cwd()]
    return next(iter(metadata.distributions(name=name, path=folders)), None)


def _follow(
    needed: Requirement, listed: str, found: dict[str, metadata.Distribution], followed: set[tuple[str, str]]
) -> None:
    name, installed = canonicalize_name(needed.name), _installed(needed.name)
    is_listed = str(needed) == listed
    if not installed or (is_listed and not needed.specifier.contains(installed.version, prereleases=True)):
        command = shlex.join([sys.executable, "-m", "pip", "install", listed])
        raise AuthorError(LibraryProblem("missing", listed if is_listed else needed.name, command))
    found[name] = installed
    for extra in ("", *sorted(needed.extras)):
        if (name, extra) not in followed:
            followed.add((name, extra))
            for dependency in map(Requirement, installed.requires or ()):
                if not dependency.marker or dependency.marker.evaluate({"extra": extra}):
                    _follow(dependency, listed, found, followed)


def _top_paths(installed: metadata.Distribution) -> list[Path]:
    """What it put directly into site-packages."""
    names = {file.parts[0] for file in installed.files or ()} - {"..", "/", "__pycache__"}
    return [Path(str(installed.locate_file(name))) for name in sorted(names)]


def _modules(installed: metadata.Distribution) -> Iterator[TopModule]:
    named = {path: path.name if path.is_dir() else inspect.getmodulename(path) or "" for path in _top_paths(installed)}
    # A name may begin with a digit, as that of a module compiled by mypyc does.
    own = {path: name for path, name in named.items() if f"_{name}".isidentifier() and "__editable__" not in name}
    if own := {path: name for path, name in own.items() if name}:
        yield from (TopModule(name, str(path)) for path, name in own.items())
        return
    # An editable installation, or one by the system's package manager, lists no files of its code.
    for name in (installed.read_text("top_level.txt") or _as_module(installed.name)).split():
        if name.isidentifier() and (spec := importlib.util.find_spec(name)):
            yield from (TopModule(name, path) for path in spec.submodule_search_locations or [str(spec.origin)])


def _as_module(name: str) -> str:
    return canonicalize_name(name).replace("-", "_")


def _import_name(installed: metadata.Distribution, text: str) -> str:
    names = [module.name for module in _modules(installed)]
    for wanted in (text, _as_module(installed.name)):
        if wanted in names:
            return wanted
    return next((name for name in names if not name.startswith(("_", "test"))), installed.name)
