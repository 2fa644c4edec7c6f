"""Dynamic registration: the platform opens a one-time link, and the two systems tell each other the rest."""

from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct, field

from course_app.accounts.links import site_url
from course_app.campus.lti import claims, keys
from course_app.campus.lti.calls import call
from course_app.campus.lti.contexts import ZONE_PARAMETER
from course_app.campus.lti.handshake import launch_url
from course_app.campus.lti.models import Platform
from course_app.campus.lti.platforms import is_safe_url, origin_of, require_safe_url, save_platform
from course_app.campus.lti.reasons import SENTENCES
from course_app.platform.forms.refusals import Refused
from course_app.platform.outbox.kinds import NotDelivered
from course_app.platform.words import say
from graders.words.writing import paragraph

TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
NAME = "Retry Lab"
SCOPES = (
    claims.SCORE_SCOPE,
    claims.COLUMNS_SCOPE,
    claims.READ_COLUMNS_SCOPE,
    claims.RESULTS_SCOPE,
    claims.MEMBERS_SCOPE,
)
CANVAS_PLACEMENTS = ("assignment_selection", "link_selection")


class _Configuration(Struct):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str
    authorization_server: str | None = None
    scopes_supported: list[str] | None = None
    about: dict[str, Any] = field(
        name="https://purl.imsglobal.org/spec/lti-platform-configuration", default_factory=dict
    )


class _Deployed(Struct):
    deployment_id: str | None = None


class _Registered(Struct):
    client_id: str
    tool: _Deployed = field(name=TOOL, default_factory=_Deployed)


def register_with(configuration_url: str, token: str | None) -> Platform:
    """The caller commits the platform."""
    require_safe_url(configuration_url)
    keys.public_keys()  # The platform may ask for them at once.
    headers = {"Accept": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    try:
        offer = call("GET", configuration_url, headers=headers).read(_Configuration)
        # Otherwise one platform could take the name of another, and sign in as that one's people.
        if not is_safe_url(offer.issuer) or origin_of(offer.issuer) != origin_of(configuration_url):
            raise Refused(None, say("The LMS's configuration is not on its issuer's site. Use: retrylab lti add"))
        reply = call("POST", offer.registration_endpoint, headers=headers, json=_description(offer)).read(_Registered)
    except NotDelivered as failure:
        raise Refused(None, paragraph([say(SENTENCES[failure.reason]), failure.detail])) from None
    # Canvas makes a further deployment for each account or course that installs the tool.
    deployment = None if _is_canvas(offer) else reply.tool.deployment_id
    return save_platform(
        offer.issuer,
        reply.client_id,
        [deployment] if deployment else [],
        auth_url=offer.authorization_endpoint,
        token_url=offer.token_endpoint,
        jwks_url=offer.jwks_uri,
        audience=None if _is_canvas(offer) else offer.authorization_server,  # Every Canvas takes its token URL.
    )


def _description(offer: _Configuration) -> dict[str, Any]:
    deep_linking: dict[str, Any] = {"type": "LtiDeepLinkingRequest", "target_link_uri": launch_url(), "label": NAME}
    tool = {
        "domain": urlsplit(site_url()).netloc,
        "target_link_uri": launch_url(),
        "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
        "custom_parameters": {ZONE_PARAMETER: "$Person.address.timezone"},
        "messages": [deep_linking],
    }
    if _is_canvas(offer):
        deep_linking["placements"] = CANVAS_PLACEMENTS
        tool["https://canvas.instructure.com/lti/privacy_level"] = "public"
    return {
        "application_type": "web",
        "client_name": NAME,
        "grant_types": ["implicit", "client_credentials"],
        "response_types": ["id_token"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": f"{site_url()}/lti/login",
        "redirect_uris": [launch_url()],
        "jwks_uri": f"{site_url()}/lti/jwks",
        "scope": " ".join(scope for scope in SCOPES if scope in (offer.scopes_supported or SCOPES)),
        TOOL: tool,
    }


def _is_canvas(offer: _Configuration) -> bool:
    return offer.about.get("product_family_code") == "canvas"
