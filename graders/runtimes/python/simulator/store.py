"""The `store` that the learner's code is given. The judge holds its contents."""

from datetime import timedelta
from typing import Any

from graders.runtimes.python.simulator.link import current_call, learner_line
from graders.runtimes.python.simulator.services import ask, new_ticket
from graders.wire.messages import Ask
from graders.wire.values import pack, unpack


def _seconds(duration: float | timedelta) -> float:
    return duration.total_seconds() if isinstance(duration, timedelta) else float(duration)


class Store:
    """A key-value service in the manner of Redis. Each method is one atomic step. Keys and values are text."""

    def __init__(self) -> None:
        self._call = current_call.get()

    def get(self, key: str) -> Any:
        return self._ask("get", str(key))

    def set(self, key: str, value: object, *, nx: bool = False, ex: float | timedelta | None = None) -> Any:
        return self._ask("set", str(key), str(value), bool(nx), None if ex is None else _seconds(ex))

    def delete(self, key: str) -> Any:
        return self._ask("delete", str(key))

    def getdel(self, key: str) -> Any:
        return self._ask("getdel", str(key))

    def delete_if(self, key: str, value: object) -> Any:
        return self._ask("delete_if", str(key), str(value))

    def expire(self, key: str, seconds: float | timedelta) -> Any:
        return self._ask("expire", str(key), _seconds(seconds))

    def _ask(self, operation: str, *arguments: object) -> Any:
        answer = ask(Ask(new_ticket(), self._call, operation, pack(arguments), learner_line()))
        if answer.error:
            raise ValueError(unpack(answer.value)[0])
        return unpack(answer.value)
