"""Whom the operator's settings let in."""

from urllib.parse import urlsplit

from course_app.accounts.links import opens_first_instructor, password_link_holder
from course_app.campus.identities.claims import Claim
from course_app.campus.sign_on.failures import SignOnFailed, SignOnFailure
from course_app.classes.invitations import invited_student
from course_app.classes.joining import class_for_code
from course_app.platform.settings import current_settings

# By the first part of a link's path: what its secret opens.
_LINKS = {
    "join": class_for_code,
    "invitations": invited_student,
    "password": password_link_holder,
    "setup": opens_first_instructor,
}


def require_allowed_domain(claim: Claim) -> None:
    if not (domains := current_settings().oidc_domains):
        return
    if not (claim.address and claim.is_email_verified):
        raise SignOnFailed(SignOnFailure.UNVERIFIED_ADDRESS)
    if claim.address.rpartition("@")[2] not in domains.lower().replace(",", " ").replace("@", " ").split():
        raise SignOnFailed(SignOnFailure.OTHER_DOMAIN)


def may_sign_up(next_page: str) -> bool:
    """Where signing up takes a class code, a newcomer must be on the way to a link that admits them."""
    kind, _, secret = urlsplit(next_page).path.removeprefix("/").partition("/")
    return current_settings().signup == "open" or (kind in _LINKS and bool(_LINKS[kind](secret)))
