"""The exchange with the provider: discovery, the code flow with PKCE, and the ID token. Authlib checks every token."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.flask_client import FlaskIntegration, FlaskOAuth2App
from flask import session
from joserfc.errors import JoseError

from course_app.campus.identities.claims import Claim
from course_app.campus.sign_on.failures import SignOnFailed, SignOnFailure
from course_app.platform.settings import Settings

TIMEOUT_SECONDS = 10
DISCOVERY_SECONDS = 300  # how long the provider's description of itself is kept
SCOPE = "openid email profile"

# It keeps each sign-on under way in the browser's cookie for an hour, and at most five of them.
_states = FlaskIntegration("school")


def start(settings: Settings, redirect_uri: str, intent: dict[str, Any], *, ask_again: bool) -> str:
    """The provider's page for this browser. With `ask_again`, the provider must not rely on its own cookie."""
    with _explaining(SignOnFailure.UNREACHABLE):
        prompt = {"prompt": "login"} if ask_again else {}
        request = _client(settings).create_authorization_url(redirect_uri, **prompt)
    secrets = {"code_verifier": request["code_verifier"], "nonce": request["nonce"]}
    _states.set_state_data(session, request["state"], secrets | {"redirect_uri": redirect_uri, "intent": intent})
    return str(request["url"])


def finish(settings: Settings, answer: Mapping[str, str]) -> tuple[Claim, dict[str, Any]]:
    """Who the provider says this is, and the intent with which this browser began."""
    started = _states.get_state_data(session, answer.get("state"))
    if started is None:
        raise SignOnFailed(SignOnFailure.NOT_STARTED_HERE)
    _states.clear_state_data(session, answer["state"])
    if "code" not in answer:
        raise SignOnFailed(SignOnFailure.DECLINED, answer.get("error", ""))
    with _explaining(SignOnFailure.UNREACHABLE):
        client = _client(settings)
    with _explaining(SignOnFailure.CODE_REFUSED):
        token = client.fetch_access_token(
            started["redirect_uri"], code=answer["code"], code_verifier=started["code_verifier"]
        )
    with _explaining(SignOnFailure.UNTRUSTED):
        said = client.parse_id_token(token, started["nonce"])
        if said is None:
            raise SignOnFailed(SignOnFailure.UNTRUSTED, "The reply holds no ID token.")
        # A provider may give the name and the address only when it is asked for them.
        is_complete = {"email", "name"} <= said.keys() or "userinfo_endpoint" not in client.server_metadata
        profile = {} if is_complete else client.userinfo(token={**token, "userinfo": said})
    return _claim(said, profile), started["intent"]


def discover(settings: Settings) -> dict[str, Any]:
    with _explaining(SignOnFailure.UNREACHABLE):
        return _discover(settings.oidc_issuer or "", time.monotonic() // DISCOVERY_SECONDS)


@lru_cache(maxsize=1)
def _discover(issuer: str, _period: float) -> dict[str, Any]:
    """Authlib refuses a description that names another issuer."""
    url = f"{issuer.rstrip('/')}/.well-known/openid-configuration"
    client = FlaskOAuth2App(_states, server_metadata_url=url, client_kwargs={"default_timeout": TIMEOUT_SECONDS})
    return client.load_server_metadata()


def _client(settings: Settings) -> FlaskOAuth2App:
    """A new client has no keys, and fetches them. So a key counts exactly as long as the provider publishes it."""
    metadata = discover(settings)
    offered = metadata.get("token_endpoint_auth_methods_supported", ["client_secret_basic"])
    method = "client_secret_basic" if "client_secret_basic" in offered else "client_secret_post"
    options = {"scope": SCOPE, "code_challenge_method": "S256", "default_timeout": TIMEOUT_SECONDS}
    options["token_endpoint_auth_method"] = method if settings.oidc_client_secret else "none"
    client = FlaskOAuth2App(
        _states, "school", client_id=settings.oidc_client_id, client_secret=settings.oidc_client_secret
    )
    client.client_kwargs, client.server_metadata = options, dict(metadata)
    return client


def _claim(said: Mapping[str, Any], profile: Mapping[str, Any]) -> Claim:
    contact = said if "email" in said else profile
    # Microsoft Entra ID has a claim of its own for this, and Amazon Cognito sends text.
    verified = str(contact.get("email_verified", contact.get("xms_edov"))).lower()
    names = {**profile, **said}
    return Claim(
        issuer=said["iss"],
        subject=said["sub"],
        name=names.get("name") or " ".join(str(names.get(part) or "") for part in ("given_name", "family_name")),
        email=None if verified == "false" else contact.get("email"),
        is_email_verified=verified == "true",
    )


@contextmanager
def _explaining(failure: SignOnFailure) -> Iterator[None]:
    try:
        yield
    except requests.RequestException as error:
        raise SignOnFailed(SignOnFailure.UNREACHABLE, str(error)) from error
    # Authlib meets a reply of the wrong shape with Python's own errors.
    except (AuthlibBaseError, JoseError, AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise SignOnFailed(failure, f"{type(error).__name__}: {error}") from error
