"""Remembers what a few pure functions of the standard library answered. Every retry asks them the same again."""

import os.path
import sys
import typing
import urllib.parse
from functools import lru_cache
from types import ModuleType

from graders.runtimes.python.simulator import scratch


def _remember(module: ModuleType, name: str) -> None:
    setattr(module, name, lru_cache(maxsize=256, typed=True)(getattr(module, name)))


def _remember_of_files(name: str) -> None:
    ask = getattr(os.path, name)
    remembered = lru_cache(maxsize=256, typed=True)(ask)
    setattr(os.path, name, lambda path: remembered(path) if scratch.is_untouched() else ask(path))


def install(*, files_never_change: bool) -> None:
    _remember(urllib.parse, "urlparse")
    if files_never_change:
        _remember_of_files("exists")
        _remember_of_files("isdir")
    if sys.version_info < (3, 12):  # which works out a protocol's members again for every isinstance()
        _remember(typing, "_get_protocol_attrs")
        _remember(typing, "_is_callable_members_only")
