"""What a job asks of a worker."""

from msgspec import Struct

from graders.authoring.trial import TrialFault
from graders.model.source import Language


class SubmissionWork(Struct):
    exercise: str
    code: str
    language: Language


class SnippetWork(Struct, tag=True):
    lesson: str
    code: str
    scenario: str | None
    language: Language = "python"


class TrialWork(Struct, tag=True):
    exercise: str
    code: str
    check: str | None  # None for all the visible ones
    faults: list[TrialFault]
    language: Language = "python"


RunWork = SnippetWork | TrialWork
Work = SubmissionWork | RunWork
