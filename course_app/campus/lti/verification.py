"""The second half of a launch: checking what the platform signed, and accepting it once. The caller commits."""

from contextlib import suppress
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import msgspec
from joserfc import jwt
from joserfc.errors import ClaimError, ExpiredTokenError
from sqlalchemy import delete
from sqlalchemy.exc import IntegrityError

from course_app.accounts.links import site_url
from course_app.campus.lti import handshake
from course_app.campus.lti.claims import Launch
from course_app.campus.lti.models import AcceptedLaunch, Platform
from course_app.campus.lti.signatures import signed_claims
from course_app.classes.classroom_models import Role
from course_app.platform.forms.refusals import Refused
from course_app.platform.storage.database import db, utc_now
from course_app.platform.words import say
from graders.words.templates import translatable

CLOCK_LEEWAY_SECONDS = 30
LAUNCH_KEPT = timedelta(hours=2)  # It outlasts the handshake, and leaves time to set an assignment.

REPLAYED = translatable("This launch has been used already. Open the link in your LMS again.")
FOR_ANOTHER_TOOL = translatable("This launch is addressed to another tool.")
_LACKING_CLAIM = translatable("This launch lacks a valid {claim}.")
_BAD_CLAIMS = {
    "iss": translatable("This launch comes from another issuer than the LMS that began it."),
    "aud": FOR_ANOTHER_TOOL,
    "nonce": translatable("This launch has the nonce of another launch. Open the link in your LMS again."),
    "iat": translatable("This launch has no valid date. Check the clocks of the LMS and of this site."),
    "nbf": translatable("This launch is not valid yet. Check the clocks of the LMS and of this site."),
}


def accept(state: str, id_token: str) -> None:
    if state.isalnum() and db.get(AcceptedLaunch, state) is not None:
        raise Refused(None, say(REPLAYED))
    begun = handshake.resume(state)
    if (platform := db.get(Platform, begun.platform_id)) is None:
        raise Refused(None, say("This LMS is no longer registered here."))
    claims = signed_claims(platform, id_token)
    _check_token(claims, platform, begun.nonce)
    try:
        launch = msgspec.convert(claims, Launch)
        kept = msgspec.json.decode(msgspec.json.encode(launch))  # This also refuses text that is not Unicode.
    except ValueError as error:
        raise Refused(
            None, say("This is not a launch of LTI 1.3 that the site can use: {error}", error=error)
        ) from None
    _check_launch(launch, platform)
    db.execute(delete(AcceptedLaunch).where(AcceptedLaunch.expires_at < utc_now()))
    db.add(AcceptedLaunch(state=state, platform_id=platform.id, claims=kept, expires_at=utc_now() + LAUNCH_KEPT))
    try:
        db.flush()
    except IntegrityError:
        raise Refused(None, say(REPLAYED)) from None


def _check_token(claims: dict[str, Any], platform: Platform, nonce: str) -> None:
    rules = jwt.JWTClaimsRegistry(
        leeway=CLOCK_LEEWAY_SECONDS,
        iss={"essential": True, "value": platform.issuer},
        aud={"essential": True, "value": platform.client_id},
        nonce={"essential": True, "value": nonce},
        exp={"essential": True},
        iat={"essential": True},
    )
    try:
        rules.validate(claims)
    except ExpiredTokenError:
        raise Refused(None, say(handshake.EXPIRED)) from None
    except ClaimError as error:
        raise Refused(None, say(_BAD_CLAIMS.get(error.claim, _LACKING_CLAIM), claim=repr(error.claim))) from None
    # A token with several audiences must say which of them it was issued to.
    only_audience = platform.client_id if claims["aud"] in (platform.client_id, [platform.client_id]) else None
    if (claims.get("azp") or only_audience) != platform.client_id:
        raise Refused(None, say(FOR_ANOTHER_TOOL))


def _check_launch(launch: Launch, platform: Platform) -> None:
    if platform.deployments and launch.deployment not in platform.deployments:
        raise Refused(
            None, say("The deployment {deployment} of this LMS is not registered here.", deployment=launch.deployment)
        )
    if launch.target and not _is_here(launch.target):
        raise Refused(None, say("This launch is addressed to another site."))
    if not launch.asks_for_link:
        if launch.link is None:
            raise Refused(None, say("This launch does not say which link was opened."))
    elif launch.deep_linking is None or "ltiResourceLink" not in launch.deep_linking.accept_types:
        raise Refused(None, say("This place in the LMS takes no links to a tool."))
    elif launch.course is None or launch.role is not Role.INSTRUCTOR:
        raise Refused(None, say("Only an instructor of a course can add links to it."))


def _is_here(url: str) -> bool:
    with suppress(ValueError):
        return urlsplit(url).hostname == urlsplit(site_url()).hostname
    return False
