"""Which modules learner code can import, and the files that this needs."""

import importlib
import importlib.util
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from graders.protocol import ON_OFFER
from graders.wire.offer import Offer

DEPENDENCIES = ("anyio", "certifi", "charset_normalizer", "h11", "httpcore", "idna", "sniffio", "typing_extensions")
# These load shared libraries from outside Python's own folder, which the sandbox cannot read.
NATIVE = ("_bz2", "_decimal", "_hashlib", "_lzma", "_sqlite3", "_ssl", "_uuid", "binascii", "pyexpat", "zlib")
_NO_THREAD_POOLS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def _plain(distribution: str) -> str:
    return distribution.lower().replace("-", "_").replace(".", "_")


class OfferedLibraries:
    """Finds the libraries on offer without listing site-packages, where an installed course keeps its solutions."""

    def __init__(self, standard_path: list[str], offer: Offer) -> None:
        self.standard_path, self.offer = standard_path, offer
        found = {name: importlib.util.find_spec(name) for name in ON_OFFER + DEPENDENCIES}
        self.specs = {name: spec for name, spec in found.items() if spec and spec.origin}
        # Some builds of charset_normalizer keep their compiled part beside the package.
        for path in Path(str(self.specs["charset_normalizer"].origin)).parent.parent.glob("*__mypyc.*"):
            name = path.name.partition(".")[0]
            if spec := importlib.util.spec_from_file_location(name, path):
                self.specs[name] = spec
        for module in offer.modules:
            if spec := PathFinder.find_spec(module.name, [str(Path(module.path).parent)]):
                if spec.origin is None:  # A namespace package would look for its folders on sys.path.
                    spec.submodule_search_locations = [each.path for each in offer.modules if each.name == module.name]
                self.specs[module.name] = spec

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return self.specs.get(name)

    def find_distributions(self, context: Any) -> Iterator[Any]:
        """For importlib.metadata, which many libraries ask for their own version."""
        from importlib.metadata import PathDistribution

        wanted = _plain(context.name) if context.name else None
        for path in map(Path, self.offer.data):
            if path.suffix == ".dist-info" and wanted in (None, _plain(path.stem.partition("-")[0])):
                yield PathDistribution(path)

    def preload_offer(self) -> tuple[str, str] | None:
        """Imports the exercise's own libraries. Returns the first that fails, with its error."""
        # A pool of native threads would not survive the fork.
        os.environ.update(_NO_THREAD_POOLS)
        for name in self.offer.names:
            try:
                importlib.import_module(name)
            except Exception as error:
                return name, f"{type(error).__name__}: {error}"
        # A compiled module that is imported later needs the system's shared libraries, which the sandbox cannot read.
        for module in self.offer.modules:
            for compiled in [module.path] if module.path.endswith(".so") else Path(module.path).rglob("*.so"):
                with suppress(OSError):
                    importlib.import_module("ctypes").CDLL(str(compiled))
        for name in _NO_THREAD_POOLS:
            del os.environ[name]
        return None

    def readable_paths(self) -> list[Path]:
        standard = Path(os.__file__).parent
        paths = [entry for entry in standard.iterdir() if entry.name not in ("site-packages", "dist-packages")]
        paths += [Path(entry) for entry in self.standard_path if entry.endswith(("lib-dynload", ".zip"))]
        for spec in self.specs.values():
            paths += map(Path, spec.submodule_search_locations or filter(None, [spec.origin, spec.cached]))
        paths += map(Path, self.offer.data)
        return [path for path in [*paths, Path("/usr/share/zoneinfo")] if path.exists()]

    def hide_the_rest(self) -> None:
        """Otherwise a library would pick up the platform's own packages as optional extras."""
        sys.path[:] = self.standard_path
        sys.meta_path.append(self)
        for name in list(sys.modules):
            top = name.partition(".")[0]
            if top not in sys.stdlib_module_names and top not in self.specs:
                del sys.modules[name]
        if "sniffio" not in self.specs:
            sys.modules["sniffio"] = None  # type: ignore[assignment]  # httpcore looks for it on every request


def preload(names: Iterable[str]) -> None:
    for name in NATIVE:
        with suppress(ImportError):  # a Python may be built without some
            importlib.import_module(name)
    for name in names:
        importlib.import_module(name)
    # The sandbox cannot list the standard library's folder, so the listings made so far must stand.
    for folder in sys.path:
        if finder := sys.path_importer_cache.get(folder):
            vars(finder)["_fill_cache"] = lambda: None
