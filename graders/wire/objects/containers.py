"""Lists, dicts and sets that have crossed. Each side has a copy, and every message carries what has changed in them.

So code that sorts a list in place, or spoils its argument, does the same to the test's list as it would in one process.
"""

import sys
from collections import Counter, OrderedDict, defaultdict, deque
from itertools import count
from operator import is_
from typing import Any

KINDS: dict[str, type] = {
    kind.__name__: kind for kind in (list, dict, set, bytearray, deque, OrderedDict, Counter, defaultdict)
}
# A container that only this table holds has two references: its entry's, and the argument of getrefcount.
_UNUSED = 2


def settings(container: Any) -> tuple[Any, ...]:
    """The arguments that make an empty container of the same kind."""
    if isinstance(container, deque):
        return (), container.maxlen
    return (container.default_factory,) if isinstance(container, defaultdict) else ()


def contents(container: Any) -> list[Any]:
    """Of a dict, all its keys and then all its values."""
    if isinstance(container, dict):
        return [*container, *container.values()]
    return [bytes(container)] if isinstance(container, bytearray) else list(container)


def key_count(container: Any, size: int) -> int:
    """How many of the contents, from the first on, are hashed."""
    return size // 2 if isinstance(container, dict) else size if isinstance(container, set) else 0


class ContainerEntry:
    __slots__ = ("container", "known")

    def __init__(self, container: Any) -> None:
        self.container = container
        self.known = contents(container)  # as the other side has them

    def fill(self, items: list[Any]) -> None:
        container = self.container
        container.clear()
        if isinstance(container, dict):
            for key, value in zip(items[: len(items) // 2], items[len(items) // 2 :], strict=True):
                container[key] = value
        elif isinstance(container, set):
            container.update(items)
        else:
            container.extend(b"".join(items) if isinstance(container, bytearray) else items)
        self.known = contents(container)

    def catch_up(self) -> bool:
        """Says whether the container has changed since the other side last heard of it."""
        now, known = contents(self.container), self.known
        if len(now) == len(known) and (
            now == known if type(self.container) is bytearray else all(map(is_, now, known))
        ):
            return False
        self.known = now
        return True


class Containers:
    def __init__(self, first_number: int) -> None:
        self.entries: dict[int, ContainerEntry] = {}
        self.numbers: dict[int, int] = {}  # by the container's id
        self._own_numbers = count(first_number, 2)  # One side takes the even numbers, and the other the odd ones.

    def add(self, container: Any, number: int | None = None) -> int:
        number = next(self._own_numbers) if number is None else number
        self.forget(number)
        self.entries[number], self.numbers[id(container)] = ContainerEntry(container), number
        return number

    def forget(self, number: int) -> None:
        if entry := self.entries.pop(number, None):
            del self.numbers[id(entry.container)]

    def changed(self) -> list[int]:
        return [number for number, entry in self.entries.items() if entry.catch_up()]

    def forget_unused(self) -> list[int]:
        """Only what both sides still hold needs watching. A container comes before those inside it, and frees them."""
        unused = []
        for number in list(self.entries):
            if sys.getrefcount(self.entries[number].container) <= _UNUSED:
                self.forget(number)
                unused.append(number)
        return unused
