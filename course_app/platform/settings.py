"""The operator's settings. Each field is read from the environment variable RETRYLAB_<FIELD>."""

import ipaddress
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, urlsplit

PACKAGE = Path(__file__).parents[1]
# A wheel carries the course inside the package; a checkout keeps it beside the package.
BUNDLED_COURSE = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
LOCAL_URL = "http://127.0.0.1:8000"


class BadSetting(ValueError):
    """An environment variable holds something unusable. The message names it."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    data: Path
    course: Path = BUNDLED_COURSE
    database_url: str = field(default="", repr=False)  # Empty means SQLite in the data folder.
    broker_url: str | None = field(default=None, repr=False)
    url: str | None = None
    proxies: int = 0
    signup: str = "open"
    metrics_token: str | None = field(default=None, repr=False)
    tutor_url: str | None = None
    tutor_model: str | None = None
    tutor_key: str | None = field(default=None, repr=False)
    passwords: str = "on"
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = field(default=None, repr=False)
    oidc_domains: str | None = None
    mail_url: str | None = field(default=None, repr=False)
    mail_from: str | None = None

    def __post_init__(self) -> None:
        if not self.database_url:
            object.__setattr__(self, "database_url", sqlite_url(self.data / "retrylab.db"))
        if self.signup not in ("open", "code"):
            raise BadSetting(f"RETRYLAB_SIGNUP must be 'open' or 'code', not {self.signup!r}.")
        _require_url("DATABASE_URL", self.database_url, "postgresql", "sqlite", "postgres", "postgresql+psycopg")
        _require_url("BROKER_URL", self.broker_url, "redis", "rediss")
        _require_url("URL", self.url, "http", "https")
        _require_url("TUTOR_URL", self.tutor_url, "http", "https")
        self._check_sign_on()
        self._check_mail()
        if self.url and urlsplit(self.url).path:
            raise BadSetting("RETRYLAB_URL must have no path: the site needs a host name or a port of its own.")
        if (self.broker_url or not self.database_url.startswith("sqlite")) and not find_spec("celery"):
            raise BadSetting(
                "PostgreSQL and Redis need the extra `cluster`: run pip install '.[cluster]' in the source."
            )

    def _check_sign_on(self) -> None:
        if self.passwords not in ("on", "off"):
            raise BadSetting(f"RETRYLAB_PASSWORDS must be 'on' or 'off', not {self.passwords!r}.")
        if not any((self.oidc_issuer, self.oidc_client_id, self.oidc_client_secret, self.oidc_domains)):
            return
        if not (self.oidc_issuer and self.oidc_client_id):
            raise BadSetting("Sign-on needs both RETRYLAB_OIDC_ISSUER and RETRYLAB_OIDC_CLIENT_ID.")
        _require_url("OIDC_ISSUER", self.oidc_issuer, "https", "http")
        issuer = urlsplit(self.oidc_issuer)
        if issuer.scheme == "http" and not is_loopback(issuer.hostname or ""):
            raise BadSetting("RETRYLAB_OIDC_ISSUER must begin with https://, unless it is on this machine.")
        if "/.well-known/" in issuer.path:
            raise BadSetting("RETRYLAB_OIDC_ISSUER must end before /.well-known/.")
        if self.oidc_domains and not re.fullmatch(r"[\w.@, -]+", self.oidc_domains):
            raise BadSetting("RETRYLAB_OIDC_DOMAINS must list whole domains, such as example.edu,cs.example.edu.")

    def _check_mail(self) -> None:
        if not self.mail_url:
            return
        _require_url("MAIL_URL", self.mail_url, "smtp", "smtps")
        server = urlsplit(self.mail_url)
        if server.path.strip("/") or server.fragment or server.query not in ("", "tls=off"):
            raise BadSetting("RETRYLAB_MAIL_URL takes no path, and no option but ?tls=off. Percent-encode a password.")
        if not re.fullmatch(r'(("[^"\n]*" *|[^"<>,;:@\n]*)<)?[\w.+-]+@[\w.-]+(?(1)>)', self.mail_from or "", re.ASCII):
            raise BadSetting("Mail needs RETRYLAB_MAIL_FROM, such as lab@example.edu or Retry Lab <lab@example.edu>.")
        if not self.url:
            raise BadSetting("Mail needs RETRYLAB_URL, the site's public address, for the links in it.")

    @classmethod
    def from_env(cls, environ: Mapping[str, str] = os.environ) -> Self:
        given: dict[str, Any] = {
            setting.name: value
            for setting in fields(cls)
            if (value := environ.get(f"RETRYLAB_{setting.name.upper()}", "").strip())
        }
        given["data"] = _folder("DATA", given["data"]) if "data" in given else _default_data()
        given["course"] = course_folder(environ)
        if "url" in given:
            given["url"] = given["url"].rstrip("/")
        if "proxies" in given:
            if not given["proxies"].isdecimal():
                raise BadSetting(f"RETRYLAB_PROXIES must be a whole number, not {given['proxies']!r}.")
            given["proxies"] = int(given["proxies"])
        return cls(**given)


def course_folder(environ: Mapping[str, str] = os.environ) -> Path:
    """RETRYLAB_COURSE, else the course that the current folder is in, else the bundled course."""
    if named := environ.get("RETRYLAB_COURSE", "").strip():
        return _folder("COURSE", named)
    here = Path.cwd()
    for folder in (here, *here.parents):
        # A course's checks run outside the sandbox, so ignore one that another user has left in a parent folder.
        if (sign := _sign_of_course(folder)) and (folder == here or sign.stat().st_uid == here.stat().st_uid):
            return folder
    return BUNDLED_COURSE


def _sign_of_course(folder: Path) -> Path | None:
    """Its exercises, or else a README that says `extends:`, since such a course needs no exercises of its own."""
    # Unlike Path.is_dir, this does not raise in a folder that the user may not enter.
    if all(map(os.path.isdir, (folder / "exercises", folder / "lessons"))):
        return folder / "exercises"
    with suppress(OSError):
        for path in (folder / "lessons").iterdir():
            if path.name.lower() == "readme.md" and re.search(rb"(?m)^extends:", path.read_bytes()):
                return path
    return None


def sqlite_url(file: Path) -> str:
    return f"sqlite:///{quote(str(file))}"


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def current_settings() -> Settings:
    """The settings of the app that is handling this request or command."""
    from flask import current_app  # `retrylab grade` reads settings and must start without Flask.

    settings: Settings = current_app.extensions["settings"]
    return settings


def _require_url(name: str, url: str | None, *schemes: str) -> None:
    if not url:
        return
    try:
        parts = urlsplit(url)
        is_whole = (
            url.startswith(f"{parts.scheme}://") and parts.port != 0 and (parts.hostname or parts.path.strip("/"))
        )
    except ValueError:
        is_whole = False
    if not is_whole or parts.scheme not in schemes:
        raise BadSetting(f"RETRYLAB_{name} must be a whole URL that begins with {schemes[0]}:// or {schemes[1]}://.")


def _folder(name: str, text: str) -> Path:
    try:
        return Path(text).expanduser().resolve()
    except RuntimeError as error:  # An unknown user after "~", or a loop of symbolic links.
        raise BadSetting(f"RETRYLAB_{name} does not lead to a folder: {text!r}.") from error


def _default_data() -> Path:
    from platformdirs import user_data_path

    return user_data_path("retrylab")
