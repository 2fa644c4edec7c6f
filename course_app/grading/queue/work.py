"""What a job asks of a worker."""

from msgspec import Struct

from graders.authoring.trial import Fault


class Grading(Struct):
    exercise: str
    code: str


class SnippetRun(Struct, tag=True):
    code: str
    scenarios: str | None  # the file's path from the course's folder, which differs between machines
    scenario: str | None


class TrialRun(Struct, tag=True):
    exercise: str
    code: str
    check: str
    faults: list[Fault]


Run = SnippetRun | TrialRun
Work = Grading | Run
