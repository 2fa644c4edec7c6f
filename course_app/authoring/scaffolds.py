"""New content that already passes `retrylab check`. Nothing that exists is ever overwritten."""

import json
import os
from pathlib import Path
from string import Template

from course_app.course import layout
from course_app.course.bases import BUNDLED_NAME, base_folder
from course_app.course.loading import load_course
from course_app.platform.settings import BUNDLED_COURSE

TEMPLATES = Path(__file__).parent / "templates"


class CannotCreate(ValueError):
    pass


def new_course(folder: Path, *, bundled: bool = False) -> None:
    """A lesson with an exercise in it, or else a copy of the bundled course."""
    files = _fill("course", folder.resolve().name, folder)
    _refuse_existing([folder / "lessons", folder / "exercises", folder / "test_course.py"])
    if bundled:
        _copy_bundled(folder)
    _write({path: text for path, text in files.items() if not path.exists()})
    if not bundled:
        lesson, task = new_lesson(folder, "welcome"), new_exercise(folder, "ask-again")
        with lesson.open("a", encoding="utf-8") as file:
            file.write(f"\n## Your turn\n\n{embed(task.parent.name)}\n")


def new_extension(folder: Path, base_name: str) -> None:
    """A course that has nothing of its own yet, and builds on the bundled course or on the one at this path."""
    if (base := base_folder(base_name, Path.cwd())) is None:
        raise CannotCreate(f"There is no course {base_name!r}. Name a course's folder, or {BUNDLED_NAME}.")
    _refuse_existing([folder / "lessons", folder / "exercises", folder / "test_course.py"])
    if base_name != BUNDLED_NAME:
        base_name = json.dumps(os.path.relpath(base, folder.resolve()), ensure_ascii=False)  # YAML reads JSON's quotes.
    lessons = "\n".join(f"#   {lesson_id}" for lesson_id in load_course(base).lessons)
    name = folder.resolve().name
    files = {path: text for path, text in _fill("course", name, folder).items() if path.parent == folder}
    files |= _fill("extension", name, folder, base=base_name, lessons=lessons)
    _write({path: text for path, text in files.items() if not path.exists()})
    (folder / "exercises").mkdir()


def new_lesson(folder: Path, name: str) -> Path:
    """At the end of the course, unless the name begins with a number."""
    _require_id(name)
    existing = layout.lesson_paths(folder)
    last = max((layout.lesson_number(path) or 0 for path in existing), default=0)
    path = folder / "lessons" / f"{name}.md"
    if layout.lesson_number(path) is None:
        path = path.with_name(f"{last + 1:02}-{name}.md")
    lesson_id = layout.lesson_id(path)
    _refuse_existing([other for other in existing if layout.lesson_id(other).lower() == lesson_id.lower()])
    _write({path.with_suffix(file.suffix): text for file, text in _fill("lesson", lesson_id, path.parent).items()})
    return path


def new_exercise(folder: Path, exercise_id: str, *, plain: bool = False) -> Path:
    _require_id(exercise_id)
    home = folder / "exercises" / exercise_id
    _refuse_existing([home])
    _write(_fill("plain-exercise" if plain else "exercise", exercise_id, home))
    return home / "task.md"


def embed(exercise_id: str) -> str:
    """The paragraph that places an exercise in a lesson."""
    return f"[Exercise: {_title(exercise_id)}](../exercises/{exercise_id}/task.md)"


def _copy_bundled(folder: Path) -> None:
    """Contents only: an installed package may be read-only, and these files are to be edited."""
    for source in [*BUNDLED_COURSE.glob("lessons/**/*"), *BUNDLED_COURSE.glob("exercises/**/*")]:
        if source.is_file() and source.suffix != ".pyc":
            copy = folder / source.relative_to(BUNDLED_COURSE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(source.read_bytes())


def _title(name: str) -> str:
    words = name.replace("-", " ").replace("_", " ").strip() or "Untitled"
    return words[0].upper() + words[1:]


def _fill(template: str, name: str, home: Path, **values: str) -> dict[Path, str]:
    files = {}
    for path in (TEMPLATES / template).rglob("*.tmpl"):
        text = Template(path.read_text(encoding="utf-8")).substitute(values, title=_title(name))
        files[home / path.relative_to(TEMPLATES / template).with_suffix("")] = text
    return files


def _require_id(name: str) -> None:
    if not layout.is_id(name) or layout.is_ignored(name):
        raise CannotCreate(f"{name!r} cannot be an id. {layout.ID_RULE} It does not begin with an underscore.")


def _refuse_existing(paths: list[Path]) -> None:
    if taken := next((path for path in paths if path.exists()), None):
        raise CannotCreate(f"{taken} already exists. Choose another name.")


def _write(files: dict[Path, str]) -> None:
    _refuse_existing(list(files))
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
