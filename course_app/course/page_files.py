"""Reading a markdown file from the disk."""

from pathlib import Path

from course_app.course.model import Origin, PageFile
from course_app.course.problems import Problem

MAX_DOCUMENT_BYTES = 1024 * 1024


def read_page_file(origin: Origin, path: Path, problems: list[Problem]) -> PageFile:
    """One that cannot be read is empty."""
    try:
        if path.stat().st_size <= MAX_DOCUMENT_BYTES:
            return PageFile(origin, path, path.read_text(encoding="utf-8-sig"))
        problem = Problem(path, 1, "This file is over 1 MiB.", "Split it, and keep images in files of their own.")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        problem = Problem(path, line, "This file is not UTF-8 text.", "Save it again with the encoding UTF-8.")
    except OSError as error:
        remedy = "Create it, or correct its permissions."
        problem = Problem(path, 1, f"This file cannot be read: {error.strerror}.", remedy)
    problems.append(problem)
    return PageFile(origin, path, "")
