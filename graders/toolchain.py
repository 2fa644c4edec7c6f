"""Which languages this machine can grade. Go needs the system's toolchain, and one build before its first use."""

from graders.judge.go import library
from graders.judge.go.installation import find_go
from graders.model.errors import AuthorError
from graders.model.source import Language

__all__ = ["find_go", "is_prepared", "prepare", "runnable_languages"]


def runnable_languages() -> tuple[Language, ...]:
    try:
        find_go()
    except AuthorError:
        return ("python",)
    return ("python", "go")


def is_prepared(language: Language) -> bool:
    """Its next verdict needs no build."""
    return language == "python" or (language in runnable_languages() and library.folder_for(find_go()).exists())


def prepare(language: Language) -> None:
    """Takes about half a minute, once for each installation. Raises AuthorError with GoMissing if it cannot be done."""
    if language == "go":
        library.prepared(find_go())
