"""Why a sign-on failed."""

from enum import Enum


class SignOnFailure(Enum):
    """With the status of the reply, and the sentence for the user."""

    BUSY = 503, "Many people are waiting for your school's sign-on. This page will try again in a moment."
    UNREACHABLE = 502, "Your school's sign-on does not answer as it should. Try again in a moment."
    NOT_STARTED_HERE = 400, "This sign-on is used, is over an hour old, or began in another browser. Start again."
    DECLINED = 403, "Your school did not sign you in."
    CODE_REFUSED = 400, "Your school did not confirm this sign-on. If it happens again, tell whoever runs this site."
    UNTRUSTED = 400, "Your school's answer could not be verified. If it happens again, tell whoever runs this site."
    UNVERIFIED_ADDRESS = 403, "This site is open only to some addresses, and your school has not verified yours."
    OTHER_DOMAIN = 403, "This site is not open to the address of that account. Use your school's account."

    def __init__(self, status: int, message: str) -> None:
        self.status, self.message = status, message


class SignOnFailed(Exception):
    """`detail` is for the log."""

    def __init__(self, failure: SignOnFailure, detail: str = "") -> None:
        super().__init__(failure)
        self.failure, self.detail = failure, detail[:300]
