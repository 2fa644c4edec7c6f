"""Errors that are not the learner's. What the learner's code causes is a verdict, never an exception."""

from graders.model.defects import AnyDefect


class AuthorError(Exception):
    """An exercise or a lesson's scenario is broken. Trying again cannot help."""

    def __init__(self, defect: AnyDefect) -> None:
        super().__init__(defect)
        self.defect = defect


class PlatformError(Exception):
    """The grader itself failed, say because a process could not start. Another try may succeed."""


class SandboxUnavailable(Exception):
    """This machine cannot confine learner code. The message names what is missing."""
