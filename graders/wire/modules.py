"""Modules that are held as text and imported from memory: a check's helpers, and those provided to learners."""

import builtins
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from importlib.util import resolve_name
from pathlib import PurePath
from types import CodeType, ModuleType
from typing import Any

from msgspec import Struct

from graders.wire.offer import Offer


class Module(Struct, frozen=True, array_like=True):
    name: str  # as it is imported, such as `shop.orders`
    path: str
    source: str

    @property
    def package(self) -> str:
        """Where its relative imports start."""
        return self.name if PurePath(self.path).name == "__init__.py" else self.name.rpartition(".")[0]


def importable_names(offer: Offer, provided: Iterable[Module]) -> tuple[str, ...]:
    """What an exercise lets the learner import, besides what every exercise does."""
    return *offer.names, *(module.name for module in provided if "." not in module.name)


@lru_cache(maxsize=512)
def compile_source(path: str, source: str) -> CodeType:
    # Assertions are the feedback, so they stay under `python -O` too.
    return compile(source, path, "exec", dont_inherit=True, optimize=0)


class Importer:
    """Gives one program its own copies of some modules, which no other program in the process can import.

    `prefix` goes before each module's name in `sys.modules`, so that it cannot replace an installed package there.
    """

    def __init__(
        self,
        modules: Iterable[Module],
        prefix: str = "",
        compiler: Callable[[str, str], CodeType] = compile_source,
        **shared_globals: object,
    ) -> None:
        self._compile = compiler
        self._modules = {module.name: module for module in modules}
        self._prefix = prefix
        self.loaded: dict[str, ModuleType] = {}
        self.globals = shared_globals  # what the program and each of its modules start with
        if self._modules:
            self.globals["__builtins__"] = vars(builtins) | {"__import__": self._import}

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if level:
            package = (globals or {}).get("__package__") or ""
            name = resolve_name("." * level + name, package.removeprefix(self._prefix))
        top = name.partition(".")[0]
        if top not in self._modules:
            return builtins.__import__(name, globals, locals, fromlist or ())
        module = self.load(name)
        for item in fromlist or ():
            if f"{name}.{item}" in self._modules and not hasattr(module, item):
                self.load(f"{name}.{item}")
        return module if fromlist else self.load(top)

    def load(self, name: str) -> ModuleType:
        parent_name, _, own_name = name.rpartition(".")
        parent = self.load(parent_name) if parent_name else None
        if (key := self._prefix + name) in self.loaded:
            return self.loaded[key]
        if (found := self._modules.get(name)) is None:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        # Dataclasses look their module up in `sys.modules`, and so does a circular `from package import module`.
        module = self.loaded[key] = sys.modules[key] = ModuleType(key)
        vars(module).update(self.globals, __file__=found.path, __package__=self._prefix + found.package)
        try:
            exec(self._compile(found.path, found.source), vars(module))
        except BaseException:
            del self.loaded[key]
            raise
        if parent:
            setattr(parent, own_name, module)
        return module
