"""One simulated client process: its own copy of the learner's module and the provided ones, and its own chance."""

import os
import random
import sys
import uuid
import zlib
from collections.abc import Iterable
from datetime import date
from functools import cached_property, partial
from types import ModuleType
from typing import Any, ClassVar

from graders.wire.messages import Identity
from graders.wire.modules import Importer, Module

NOBODY = Identity(1, "", "")
OBJECT_ALIGNMENT = 16
_seed = random.Random.seed


def _has_salted_hash(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return any(map(_has_salted_hash, value))
    return isinstance(value, str | bytes | date) or type(value).__hash__ is object.__hash__


def _salted_hash(salt: str, value: object, /) -> int:
    """Each real process hashes text and addresses in its own way, so two of them never share such a hash."""
    return hash((salt, value) if _has_salted_hash(value) else value)


def _shifted_id(salt: str, value: object, /) -> int:
    """Each real process has its memory at other addresses, which forks of one template do not."""
    return id(value) + zlib.crc32(salt.encode()) * OBJECT_ALIGNMENT


class Process:
    running: ClassVar["Process"]

    def __init__(self, identity: Identity, module_name: str, provided: Iterable[Module] = ()) -> None:
        self.identity = identity
        self.module = ModuleType(module_name)
        self.importer = Importer(
            provided, hash=partial(_salted_hash, identity.seed), id=partial(_shifted_id, identity.seed)
        )
        vars(self.module).update(self.importer.globals)
        self.alive = True
        self.loading = False
        self.loaded = False
        self.built: Any = None  # what the entry point last returned, for the methods called after it
        self.shared: dict[str, Any] = {}  # the lists that its calls share, by how each read at first
        self.random_state: Any = None
        self.calls_on_threads: set[int] = set()  # those under way
        self.overlapping: set[int] = set()  # calls that were under way together with another
        self.signal_handlers: dict[int, Any] = {}

    @cached_property
    def entropy(self) -> random.Random:
        return random.Random(f"entropy {self.identity.seed}")

    def enter(self) -> None:
        """Swap in what each real process would have to itself."""
        if Process.running is self:
            return
        if Process.running.alive:
            Process.running.random_state = random.getstate()
        if self.random_state:
            random.setstate(self.random_state)
        else:
            random.seed(self.identity.random_seed)
        sys.modules[self.module.__name__] = self.module
        sys.modules.update(self.importer.loaded)
        Process.running = self


Process.running = Process(NOBODY, "idle")


def urandom(size: int) -> bytes:
    return Process.running.entropy.randbytes(size)


def seed_from_entropy(self: random.Random, a: Any = None, version: int = 2) -> None:
    _seed(self, urandom(16) if a is None else a, version)


def install() -> None:
    """Draw every source of chance from the running process's seed."""
    vars(os).update(
        urandom=urandom,
        getrandom=lambda size, flags=0: urandom(size),
        getpid=lambda: Process.running.identity.pid,
        cpu_count=lambda: 2,
        process_cpu_count=lambda: 2,
    )
    random.Random.seed = seed_from_entropy  # type: ignore[method-assign]
    vars(random).update(_urandom=urandom, seed=vars(random)["_inst"].seed)
    vars(uuid).update(_generate_time_safe=None, getnode=lambda: int.from_bytes(urandom(6)))
