"""Words for an author's own messages. They come from graders.report, so they match the timeline's."""

from graders.authoring.record import Request
from graders.report import outcomes
from graders.report.quantities import count
from graders.words.writing import number

__all__ = ["count", "fault", "number"]


def fault(attempt: Request) -> str:
    """What an attempt met, to follow "after": "a 503", "a reset connection"."""
    return outcomes.name(attempt.met)
