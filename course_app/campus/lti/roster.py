"""Reading a course's people from the platform (Names and Role Provisioning Services)."""

from msgspec import Struct, field
from sqlalchemy import select

from course_app.accounts.models import User
from course_app.campus.identities.claims import Claim
from course_app.campus.identities.models import Identity
from course_app.campus.lti.calls import pages
from course_app.campus.lti.claims import MEMBERS_SCOPE, Id, Person
from course_app.campus.lti.enrolment import LmsEntry, enrol
from course_app.campus.lti.models import Context, Member
from course_app.platform.outbox.models import Message
from course_app.platform.storage.database import db, utc_now

MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
PEOPLE_PER_COMMIT = 250  # Verdicts wait while the class is locked.


class _Listed(Person, kw_only=True):
    user_id: Id | int  # Moodle sends its database's id, which may be a number.
    roles: list[str] = field(default_factory=list)
    status: str | None = None


class _Page(Struct):
    members: list[_Listed]


def read_roster(message: Message) -> None:
    """Nothing changes until every page has been read, so a page that fails makes nobody seem to have left."""
    context = db.get(Context, message.payload["context_id"])
    if context is None or context.members_url is None:
        return
    issuer = context.platform.issuer
    present = select(Member.subject).filter_by(context_id=context.id).where(Member.role.is_not(None))
    earlier = db.scalars(present.where(Member.was_on_roster)).all()
    listed = {
        str(person.user_id): person
        for page in pages(context, MEMBERS_SCOPE, context.members_url, MEDIA_TYPE, _Page)
        for person in page.members
        if person.status in (None, "Active") and person.role
    }
    people = [(person.claim(issuer, subject), person.role) for subject, person in listed.items()]
    people += [(Claim(issuer=issuer, subject=subject), None) for subject in earlier if subject not in listed]
    for start in range(0, len(people), PEOPLE_PER_COMMIT):
        batch = people[start : start + PEOPLE_PER_COMMIT]
        users = _accounts(issuer, [claim.subject for claim, _ in batch])
        for member in enrol(context, [LmsEntry(claim, role, users.get(claim.subject)) for claim, role in batch]):
            member.was_on_roster = True
        db.commit()
    context.roster_read_at = utc_now()


def _accounts(issuer: str, subjects: list[str]) -> dict[str, User]:
    known = select(Identity.subject, User).join(User).where(Identity.issuer == issuer, Identity.subject.in_(subjects))
    return dict(db.execute(known).all())
