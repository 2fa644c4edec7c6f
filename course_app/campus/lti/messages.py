"""What LTI puts in the outbox. A message holds only ids: its delivery reads the rows as they are by then."""

from enum import StrEnum

from course_app.campus.lti.models import Context
from course_app.platform.outbox.messages import Outgoing


class Errand(StrEnum):
    """The kinds of message. The values are stored."""

    SCORE = "lti-score"
    COLUMN = "lti-column"  # Find or add the column of an assignment.
    ROSTER = "lti-roster"


def message(errand: Errand, context: Context, **ids: int) -> Outgoing:
    subject = ":".join(map(str, ids.values()))
    receiver = f"lti:{context.platform_id}"
    return Outgoing(kind=errand.value, subject=subject, receiver=receiver, payload=ids, topic=topic_of(context))


def topic_of(context: Context) -> str:
    return f"lti-context:{context.id}"
