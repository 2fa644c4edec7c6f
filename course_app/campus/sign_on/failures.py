"""Why a sign-on failed."""

from enum import Enum

from course_app.platform.words import say
from graders.words.templates import translatable


class SignOnFailure(Enum):
    """With the status of the reply, and the sentence for the user."""

    BUSY = 503, translatable("Many people are waiting for your school's sign-on. This page will try again in a moment.")
    UNREACHABLE = 502, translatable("Your school's sign-on does not answer as it should. Try again in a moment.")
    NOT_STARTED_HERE = (
        400,
        translatable("This sign-on is used, is over an hour old, or began in another browser. Start again."),
    )
    DECLINED = 403, translatable("Your school did not sign you in.")
    CODE_REFUSED = (
        400,
        translatable("Your school did not confirm this sign-on. If it happens again, tell whoever runs this site."),
    )
    UNTRUSTED = (
        400,
        translatable("Your school's answer could not be verified. If it happens again, tell whoever runs this site."),
    )
    UNVERIFIED_ADDRESS = (
        403,
        translatable("This site is open only to some addresses, and your school has not verified yours."),
    )
    OTHER_DOMAIN = 403, translatable("This site is not open to the address of that account. Use your school's account.")

    def __init__(self, status: int, sentence: str) -> None:
        self.status, self._sentence = status, sentence

    @property
    def message(self) -> str:
        return say(self._sentence)


class SignOnFailed(Exception):
    """`detail` is for the log."""

    def __init__(self, failure: SignOnFailure, detail: str = "") -> None:
        super().__init__(failure)
        self.failure, self.detail = failure, detail[:300]
