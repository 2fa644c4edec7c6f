"""Delivering to the platform's gradebook (Assignment and Grade Services)."""

from contextlib import suppress
from math import isclose
from urllib.parse import urlencode, urlsplit

from msgspec import Struct, field

from course_app.campus.lti.calls import call_service, pages
from course_app.campus.lti.claims import COLUMNS_SCOPE, READ_COLUMNS_SCOPE, RESULTS_SCOPE, SCORE_SCOPE, Url
from course_app.campus.lti.columns import describe_column, name_column
from course_app.campus.lti.models import GradeColumn, Member, Score
from course_app.campus.lti.reasons import Reason
from course_app.platform.outbox.kinds import NotDelivered, TryLater, Undeliverable
from course_app.platform.outbox.models import Message
from course_app.platform.storage.database import db

SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"
RESULTS_TYPE = "application/vnd.ims.lis.v2.resultcontainer+json"
COLUMN_TYPE = "application/vnd.ims.lis.v2.lineitem+json"
COLUMNS_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"


class _LineItem(Struct):
    id: Url
    resource_id: str | None = field(name="resourceId", default=None)


class _Result(Struct):
    user_id: str | int = field(name="userId")
    score: float | None = field(name="resultScore", default=None)
    maximum: float | None = field(name="resultMaximum", default=1)


def send_score(message: Message) -> None:
    """The timestamp is that of the change, so a request that arrives late cannot overwrite a newer score."""
    if (score := db.get(Score, message.payload)) is None:
        return
    column, member = db.get_one(GradeColumn, score.column_id), db.get_one(Member, score.member_id)
    body = {
        "userId": member.subject,
        "scoreGiven": score.points,
        "scoreMaximum": score.possible,
        "timestamp": score.changed_at.isoformat(timespec="milliseconds"),
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
        # Otherwise Canvas counts each score as an attempt, and as late if it arrives after Canvas's own due date.
        "https://canvas.instructure.com/lti/submission": {"new_submission": False},
    }
    try:
        call_service(column.context, SCORE_SCOPE, "POST", _url(column.url, "/scores"), SCORE_TYPE, body)
    except Undeliverable as refusal:
        # Moodle also refuses a score that it holds already, as it does when the reply to an earlier try was lost.
        if not (refusal.reason is Reason.NOT_NEWER and _holds(column, member, score)):
            raise


def find_column(message: Message) -> None:
    """A column is added only for a link that someone has opened, since the instructor may not have saved the link."""
    if (column := db.get(GradeColumn, message.payload["column_id"])) is None:
        return
    context, assignment = column.context, column.assignment
    if context.columns_url is None:
        raise TryLater(Reason.NO_COLUMN)
    wanted = describe_column(assignment)
    scope = COLUMNS_SCOPE if context.may_add_columns else READ_COLUMNS_SCOPE
    search = _url(context.columns_url, resource_id=wanted["resourceId"])
    listed = pages(context, scope, search, COLUMNS_TYPE, list[_LineItem])
    urls = [item.id for page in listed for item in page if item.resource_id == wanted["resourceId"]]
    if not urls and column.link_id and context.may_add_columns:
        reply = call_service(context, scope, "POST", context.columns_url, COLUMN_TYPE, wanted)
        urls = [reply.read(_LineItem).id]
    if not urls:
        raise TryLater(Reason.NO_COLUMN)
    name_column(context, assignment, *urls)


def _holds(column: GradeColumn, member: Member, score: Score) -> bool:
    url = _url(column.url, "/results", user_id=member.subject)
    with suppress(NotDelivered):
        return any(
            isclose(result.score / result.maximum, score.points / score.possible, abs_tol=1e-4)
            for page in pages(column.context, RESULTS_SCOPE, url, RESULTS_TYPE, list[_Result])
            for result in page
            if str(result.user_id) == member.subject and result.score is not None and result.maximum
        )
    return False


def _url(base: str, ending: str = "", **query: str) -> str:
    """Moodle's addresses have a query of their own, which must stay."""
    parts = urlsplit(base)
    path = parts.path.rstrip("/") + ending if ending else parts.path
    return parts._replace(path=path, query="&".join(filter(None, (parts.query, urlencode(query))))).geturl()
