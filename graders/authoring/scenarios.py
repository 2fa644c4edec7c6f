"""The named scenarios that a lesson's snippets run against."""

from pathlib import Path
from typing import NamedTuple, Self

from graders.authoring.authored import execute, is_authored, read_authored
from graders.authoring.modules import find_helpers
from graders.steps import Scenario, Step, is_script
from graders.wire.modules import Module


class ScenarioFile(NamedTuple):
    """A copy in memory, which later edits to the files do not change."""

    path: Path
    source: str
    helpers: tuple[Module, ...]

    @classmethod
    def read(cls, path: Path) -> Self:
        source = read_authored(path)
        return cls(path, source, find_helpers(path, source))


def _is_scenario(value: object) -> bool:
    if isinstance(value, dict):
        return bool(value) and all(map(is_script, value.values()))
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(item, Step) or callable(item) for item in value)
    own = is_authored(getattr(value, "__module__", None))
    return isinstance(value, Step) or (own and callable(value) and not isinstance(value, type))


def load_scenarios(file: Path | ScenarioFile) -> dict[str, Scenario]:
    namespace = execute(*(ScenarioFile.read(file) if isinstance(file, Path) else file))
    return {name: value for name, value in namespace.items() if not name.startswith("_") and _is_scenario(value)}
