"""For `retrylab doctor`: whether the school's systems answer. No letter is sent."""

from course_app.campus.mail import smtp
from course_app.campus.sign_on import provider
from course_app.campus.sign_on.failures import SignOnFailed
from course_app.platform.outbox.kinds import NotDelivered
from course_app.platform.settings import Settings


def probe_campus(settings: Settings) -> list[tuple[str, str]]:
    """Each promise with its problem, which is empty if it holds."""
    findings = []
    if settings.oidc_issuer:
        findings.append(("The sign-on provider describes itself", _sign_on_problem(settings)))
    if settings.mail_url:
        findings.append(("The mail server lets this site in", _mail_problem(settings)))
    return findings


def _sign_on_problem(settings: Settings) -> str:
    try:
        provider.discover(settings)
    except SignOnFailed as error:
        return error.detail
    return ""


def _mail_problem(settings: Settings) -> str:
    try:
        with smtp.connected(settings):
            return ""
    except NotDelivered as error:
        return f"{error.reason} ({error.detail})"
