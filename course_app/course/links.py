"""Authors link to files, as a git host needs. The site links to ids, so that renumbering breaks nothing."""

import os
import unicodedata
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from course_app.course.layout import GLOSSARY, INTRODUCTION, lesson_id
from course_app.course.model import Link, Origin

IMAGE_SUFFIXES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif")

_ADDRESSES = {"lesson": "/lessons/{}", "exercise": "/exercises/{}", "glossary": "/glossary", "file": "/files/{}"}


class BadLink(Exception):
    """Its arguments are a message and a remedy."""


def resolve(address: str, origin: Origin, source: Path, line: int, *, image: bool) -> tuple[str, Link | None]:
    """The address on the site, and the link to verify if it leads into the course."""
    try:
        url = urlsplit(address)
    except ValueError as error:
        raise BadLink(f"The address {address} cannot be read.", "Correct it.") from error
    if url.scheme or url.netloc:
        if image:
            raise BadLink("Images from other sites are not shown.", "Copy the image into the course's folder.")
        if url.scheme not in ("", "http", "https", "mailto"):
            raise BadLink(f"Links may not use {url.scheme}:.", "Use an https: or mailto: address.")
        return address, None

    name, slug = unquote(url.path).replace("\\", "/"), unicodedata.normalize("NFC", unquote(url.fragment))
    start = origin.folder if name.startswith("/") else source.parent
    path = _from_course(start / name.lstrip("/") if name else source, origin)
    if image and path.suffix.lower() not in IMAGE_SUFFIXES:
        raise BadLink(f"{name} is not an image.", f"Use one of {', '.join(IMAGE_SUFFIXES)}.")

    match path.parts:
        case ("lessons", file) if file.lower() == INTRODUCTION:
            return "/", None
        case ("lessons", file) if file.lower() == GLOSSARY:
            link = Link(source, line, "glossary", "", slug)
        case ("lessons", _) if path.suffix.lower() in (".md", ""):
            link = Link(source, line, "lesson", lesson_id(path), slug)
        case ("exercises", exercise) | ("exercises", exercise, "task.md") if not image:
            link = Link(source, line, "exercise", exercise, slug)
        case ("lessons" | "exercises", _, *_) if not _holds_answers(path):
            link = Link(source, line, "file", path.as_posix(), slug)
        case _ if name.startswith("/") and not image:
            return address, None  # another page of the site
        case _:
            remedy = "Link to a lesson, a task.md, the glossary, or an image or attachment kept beside them."
            raise BadLink(f"The site does not publish {name}.", remedy)
    # Even a bare `#slug` gets its page, since a definition or a task's summary is also shown on other pages.
    page = _ADDRESSES[link.kind].format(quote(link.target))
    return f"{page}#{quote(slug)}" if slug else page, link


def _holds_answers(path: Path) -> bool:
    """A Go file may also be an attachment, so only those in the place of a sample answer are kept back."""
    is_sample = path.parts[0] == "exercises" and path.parts[2].lower() in ("solution.go", "accepted", "mistakes")
    return path.suffix.lower() in (".py", ".pyc", ".md") or (is_sample and path.suffix.lower() == ".go")


def _from_course(target: Path, origin: Origin) -> Path:
    """A base's file may be named by its true path, which a git host can follow, or as if it were the course's own."""
    paths = [Path(os.path.relpath(target, folder)) for folder in (origin.folder, *origin.bases)]
    return next((path for path in paths if path.parts[:1] in (("lessons",), ("exercises",))), paths[0])
