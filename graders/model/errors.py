"""Faults that are not the learner's. What the learner's code causes is a verdict, never an exception."""

from pathlib import Path


class AuthorError(Exception):
    """An exercise or a lesson's scenario is broken. Trying again cannot help."""

    def __init__(self, path: Path, line: int | None, message: str) -> None:
        super().__init__(path, line, message)
        self.path, self.line, self.message = path, line, message

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}" if self.line else f"{self.path}: {self.message}"


class PlatformFault(Exception):
    """The grader itself failed, say because a process could not start. Another try may succeed."""


class SandboxUnavailable(Exception):
    """This machine cannot confine learner code. The message names what is missing."""
