"""What a scenario is made of."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from msgspec import Struct


class Step(Struct, frozen=True):
    @property
    def before_request(self) -> bool:
        """It acts on the lookup, the connection or the handshake, when there is no request to look at yet."""
        return False

    def __deepcopy__(self, memo: dict[int, Any]) -> "Step":
        return self


Responder: TypeAlias = Callable[[Any], Step]
Entry: TypeAlias = Step | Responder
Script: TypeAlias = Entry | Sequence[Entry]
Scenario: TypeAlias = Script | Mapping[str, Script]  # by host name


def is_entry(value: object) -> bool:
    """A class, or a step's function without its brackets, can be called but is never meant as a server."""
    if isinstance(value, Step):
        return True
    is_ours = str(getattr(value, "__module__", "")).startswith(f"{__package__}.")
    return callable(value) and not isinstance(value, type) and not is_ours


def is_script(value: object) -> bool:
    return bool(value) and all(map(is_entry, value)) if isinstance(value, Sequence) else is_entry(value)
