"""Where the translations of a page are: `04-errors.ru.po` beside `04-errors.md`, and `ru.po` beside `task.md`."""

import re
from pathlib import Path

from course_app.course.layout import lesson_id, listing

_TAG = re.compile(r"[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-[0-9]{3})?")


def is_tag(text: str) -> bool:
    return _TAG.fullmatch(text) is not None


def po_files_in(folder: Path) -> list[Path]:
    return [path for path in listing(folder) if path.suffix == ".po"]


def new_po_path(page: Path, locale: str) -> Path:
    return page.with_name(f"{locale}.po" if _is_task(page) else f"{page.stem}.{locale}.po")


def po_paths(pages: list[Path]) -> dict[Path, dict[str, Path]]:
    """For each page, its files by locale. They go by a lesson's id, so a renumbered lesson keeps them."""
    found: dict[tuple[Path, str], dict[str, Path]] = {}
    for folder in {page.parent for page in pages}:
        for path in po_files_in(folder):
            name, _, locale = path.stem.rpartition(".")
            if is_tag(locale):
                found.setdefault((folder, lesson_id(Path(f"{name}.md")) if name else ""), {})[locale] = path
    return {page: found.get((page.parent, "" if _is_task(page) else lesson_id(page)), {}) for page in pages}


def _is_task(page: Path) -> bool:
    return page.parent.name != "lessons"
