"""What a platform says in a launch, as types. Claims that are not named here are ignored."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from course_app.accounts.rules import MAX_NAME, without_controls
from course_app.campus.identities.claims import Claim
from course_app.classes.classroom_models import Role

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"

SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
COLUMNS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
READ_COLUMNS_SCOPE = f"{COLUMNS_SCOPE}.readonly"
RESULTS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
MEMBERS_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"

Id = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f]{1,255}\Z")]
Url = Annotated[str, Meta(pattern=r"^https?://[^\x00-\x20\x7f]{1,2000}\Z")]
UrlOrEmpty = Annotated[str, Meta(pattern=r"^(https?://[^\x00-\x20\x7f]{1,2000})?\Z")]

# A role in the course, in full or by the short name that Moodle's roster uses. Roles in the school give nothing here.
_COURSE_ROLE = re.compile(r"(?:http://purl\.imsglobal\.org/vocab/lis/v2/membership[/#])?(\w+)(?:#(\w+))?")


class Person(Struct, kw_only=True):
    roles: list[str]
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None

    @property
    def role(self) -> Role | None:
        return _role_among(self.roles)

    def claim(self, issuer: str, subject: str) -> Claim:
        name = self.name or " ".join(filter(None, (self.given_name, self.family_name)))
        return Claim(issuer=issuer, subject=subject, name=name, email=self.email)


class LmsCourse(Struct):
    id: Id
    title: str | None = None
    label: str | None = None

    @property
    def usable_title(self) -> str:
        words = without_controls(" ".join((self.title or self.label or "").split())).strip()
        return (words or self.id)[:MAX_NAME].strip()


class ResourceLink(Struct):
    id: Id


class GradeService(Struct):
    scope: list[str] = []
    lineitems: UrlOrEmpty | None = None
    lineitem: UrlOrEmpty | None = None


class RosterService(Struct):
    context_memberships_url: Url


class DeepLinkSettings(Struct):
    deep_link_return_url: Url
    accept_types: list[str]
    data: Any = None


class Launch(Person, kw_only=True):
    sub: Id
    message_type: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = field(name=f"{LTI}message_type")
    version: Literal["1.3.0"] = field(name=f"{LTI}version")
    deployment: Id = field(name=f"{LTI}deployment_id")
    roles: list[str] = field(name=f"{LTI}roles")
    target: Url | None = field(name=f"{LTI}target_link_uri", default=None)
    course: LmsCourse | None = field(name=f"{LTI}context", default=None)
    link: ResourceLink | None = field(name=f"{LTI}resource_link", default=None)
    # PHP writes an empty object as an empty list.
    custom: dict[str, Any] | list[Any] | None = field(name=f"{LTI}custom", default=None)
    grades: GradeService | None = field(name="https://purl.imsglobal.org/spec/lti-ags/claim/endpoint", default=None)
    roster: RosterService | None = field(
        name="https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice", default=None
    )
    deep_linking: DeepLinkSettings | None = field(name=f"{DEEP_LINKING}deep_linking_settings", default=None)

    @property
    def asks_for_link(self) -> bool:
        return self.message_type == "LtiDeepLinkingRequest"

    def parameter(self, name: str) -> str:
        """One of the custom parameters, or nothing."""
        return str(self.custom.get(name) or "") if isinstance(self.custom, dict) else ""


def _role_among(roles: Iterable[str]) -> Role | None:
    """Canvas calls an assistant an instructor too, so the narrower role wins."""
    matches = [match for role in roles if (match := _COURSE_ROLE.fullmatch(role.strip()))]
    if any((match[2] or match[1]).startswith("TeachingAssistant") or match[2] == "Grader" for match in matches):
        return Role.ASSISTANT
    names = {match[1].casefold() for match in matches}
    return Role.INSTRUCTOR if "instructor" in names else Role.STUDENT if "learner" in names else None
