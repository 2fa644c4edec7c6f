"""What a job asks of a worker."""

from msgspec import Struct

from graders.authoring.trial import Fault


class SubmissionWork(Struct):
    exercise: str
    code: str


class SnippetWork(Struct, tag=True):
    lesson: str
    code: str
    scenario: str | None


class TrialWork(Struct, tag=True):
    exercise: str
    code: str
    check: str | None  # None for all the visible ones
    faults: list[Fault]


RunWork = SnippetWork | TrialWork
Work = SubmissionWork | RunWork
