"""The named scenarios that a lesson's snippets run against."""

from pathlib import Path

from graders.authoring.authored import compile_file, execute
from graders.authoring.exercise import read_authored
from graders.steps import Scenario, Step


def _is_scenario(value: object) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(item, Step) or callable(item) for item in value)
    own = getattr(value, "__module__", None) == "authored"
    return isinstance(value, Step) or (own and callable(value) and not isinstance(value, type))


def load_scenarios(path: Path, source: str | None = None) -> dict[str, Scenario]:
    namespace = execute(compile_file(path, read_authored(path) if source is None else source))
    return {name: value for name, value in namespace.items() if not name.startswith("_") and _is_scenario(value)}
