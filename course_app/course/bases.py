"""The courses that a course builds on: `extends` in its README names one, which may name another."""

import os
from pathlib import Path

from course_app.course import layout
from course_app.course.model import Origin
from course_app.course.parts import PartCache
from course_app.course.problems import Problem
from course_app.course.shared_pages import Introduction, read_introduction
from course_app.platform.settings import BUNDLED_COURSE

BUNDLED_NAME = "retrylab"


def base_folder(name: str, start: Path) -> Path | None:
    """None if there is no course by that name."""
    if name == BUNDLED_NAME:
        return BUNDLED_COURSE.resolve()
    # Unlike Path's methods, these do not raise for an unknown user, an overlong name or a loop of links.
    folder = start / os.path.expanduser(name.replace("\\", "/"))  # noqa: PTH111
    return folder.resolve() if any(map(os.path.isdir, (folder / "lessons", folder / "exercises"))) else None


def course_folders(folder: Path, parts: PartCache, problems: list[Problem]) -> tuple[Path, ...]:
    """The course's own folder, then that of its base, and so on."""
    folders = [folder]
    for each in folders:
        path = layout.special_path(each, layout.INTRODUCTION)
        introduction = parts.read(read_introduction, Origin(each), path).part if path else Introduction()
        if not path or not (name := introduction.settings.extends):
            break
        if (base := base_folder(name, each)) is None:
            remedy = f"Write `{BUNDLED_NAME}` for the bundled course, or the path of a course's folder from {each}."
            problems.append(Problem(path, 1, f"There is no course `{name}` to extend.", remedy))
        elif base in folders:
            problems.append(Problem(path, 1, f"Through `{name}`, this course extends itself.", "Remove one `extends`."))
        else:
            folders.append(base)
    return tuple(folders)
