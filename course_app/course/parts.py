"""Keeps each part of a course as it was read, until its files change. A broken part keeps its last good state."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from course_app.course.layout import helper_paths
from course_app.course.model import Origin
from course_app.course.problems import Problem
from course_app.course.stamps import Stamps, stamps

Part = TypeVar("Part")
ReadPart = Callable[[Origin, Path, list[Problem]], Part]


@dataclass
class CachedPart(Generic[Part]):
    stamps: Stamps
    part: Part
    problems: list[Problem]
    is_sound: bool  # whether `part` had no problems when it was read, which may be before the last change


class PartCache:
    def __init__(self) -> None:
        self._parts: dict[tuple[Origin, Path], CachedPart[Any]] = {}
        self._helpers: dict[Path, Stamps] = {}

    def forget_helpers(self) -> None:
        """Any part may import a helper, so they are stamped once for each reading of the whole course."""
        self._helpers.clear()

    def read(self, read: ReadPart[Part], origin: Origin, path: Path) -> CachedPart[Part]:
        if origin.folder not in self._helpers:
            self._helpers[origin.folder] = stamps(*helper_paths(origin.folder))
        now = stamps(path, path.with_suffix(".py")) + self._helpers[origin.folder]  # A lesson's scenarios count too.
        cached = self._parts.get((origin, path))
        if not cached or cached.stamps != now:
            problems: list[Problem] = []
            fresh = read(origin, path, problems)
            if problems and cached and cached.is_sound:
                cached = CachedPart(now, cached.part, problems, is_sound=True)
            else:
                cached = CachedPart(now, fresh, problems, is_sound=not problems)
            self._parts[origin, path] = cached
        return cached
