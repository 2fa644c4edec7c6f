"""Waits for files to be saved."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from watchfiles import Change, DefaultFilter, watch

_ALL_BUT_TEMPORARY_FILES = DefaultFilter()


def saves(folders: Iterable[Path], matters: Callable[[Change, str], bool] = _ALL_BUT_TEMPORARY_FILES) -> Iterator[None]:
    """Yields once when the watch is in place, so that no save goes unseen, and then after each save that matters.

    It watches folders, because many editors save by replacing the file, which ends a watch on that file.
    """
    batches = watch(*folders, watch_filter=matters, recursive=False, yield_on_timeout=True, rust_timeout=100)
    for number, changes in enumerate(batches):
        if changes or number == 0:
            yield
