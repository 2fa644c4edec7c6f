"""A fake key-value service with set-if-absent, expiry and compare-and-delete."""

import math
from collections.abc import Mapping
from typing import Any

from graders.authoring.race_steps import RaceStep
from graders.judge.clock import Clock
from graders.wire.limits import LimitReached


class Store:
    def __init__(self, contents: Mapping[str, str], clock: Clock) -> None:
        self.clock = clock
        self.entries = {key: (str(value), math.inf) for key, value in contents.items()}

    def contents(self) -> dict[str, str]:
        return {key: value for key, (value, expiry) in self.entries.items() if expiry > self.clock.seconds}

    def perform(self, operation: str, arguments: Any) -> tuple[object, RaceStep]:
        """The operation's result, and what it did. Raises ValueError for an expiry that makes no sense."""
        match arguments:
            case (str(key), *rest):
                value, expiry = self.entries.get(key, (None, 0))
                held = value if expiry > self.clock.seconds else None
            case _:
                raise LimitReached("garbage")
        match operation, rest:
            case "get", []:
                return held, RaceStep("read_key", int(held is not None), key, found=held)
            case "set", [str(new), bool(only_if_absent), float() | None as seconds]:
                expiry = self._expiry(seconds)
                if only_if_absent and held is not None:
                    return False, RaceStep("set_key", 0, key)
                self.entries[key] = new, expiry
                return True, RaceStep("set_key", 1, key)
            case "expire", [float(seconds)]:
                if held is None:
                    return False, RaceStep("set_expiry", 0, key)
                self.entries[key] = held, self._expiry(seconds)
                return True, RaceStep("set_expiry", 1, key)
            case "delete_if", [str(expected)] if held is not None and held != expected:
                return False, RaceStep("left_key", 0, key)
            case ("delete" | "getdel", []) | ("delete_if", [str()]):
                self.entries.pop(key, None)
                result = held if operation == "getdel" else held is not None
                return result, RaceStep("deleted_key", int(held is not None), key)
        raise LimitReached("garbage")

    def _expiry(self, seconds: float | None) -> float:
        if seconds is not None and not 0 < seconds < math.inf:
            raise ValueError("the expiry must be a positive number of seconds")
        return math.inf if seconds is None else self.clock.seconds + seconds
