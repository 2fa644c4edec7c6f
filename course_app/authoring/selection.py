"""The part of a course that `retrylab check` was asked about."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from course_app.course import layout
from course_app.course.model import Course
from course_app.course.problems import Problem
from course_app.course.references import suggestion


class UnknownContent(LookupError):
    pass


@dataclass(frozen=True)
class Selection:
    """Lesson files and exercise folders. It goes by the disk, so that content too broken to load can be named."""

    paths: frozenset[Path] | None = None  # None is the whole course

    def holds(self, path: Path) -> bool:
        if self.paths is None:
            return True
        return not self.paths.isdisjoint([path, path.with_suffix(".md"), *path.parents])

    def own(self, problems: Sequence[Problem]) -> list[Problem]:
        return [problem for problem in problems if self.holds(problem.path)]


WHOLE_COURSE = Selection()


def select(course: Course, names: Sequence[str]) -> Selection:
    """A name is an id, which may be both a lesson's and an exercise's, or else a path."""
    if not names:
        return WHOLE_COURSE
    folder = course.folder
    lessons = [*layout.lesson_paths(folder), *(lesson.path for lesson in course.lessons.values())]
    ids = {path: layout.lesson_id(path) for path in lessons}
    ids |= {path: path.name for path in [*layout.exercise_folders(folder), *course.exercise_folders.values()]}
    for special in (layout.INTRODUCTION, layout.GLOSSARY):
        if path := layout.special_path(folder, special):
            ids[path] = Path(special).stem

    chosen: set[Path] = set()
    for name in names:
        found = {path for path, content_id in ids.items() if name in (content_id, path.stem)}
        found = found or {path for path in ids for start in (Path.cwd(), folder) if _overlap(start / name, path)}
        if not found:
            advice = suggestion(name, ids.values(), "Name one by its id or its path.")
            raise UnknownContent(f"The course in {folder} has no lesson or exercise {name!r}. {advice}")
        chosen |= found
    return Selection(frozenset(chosen))


def _overlap(given: Path, content: Path) -> bool:
    given = given.resolve()
    return given.exists() and (content.is_relative_to(given) or Selection(frozenset([content])).holds(given))
