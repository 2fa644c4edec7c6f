"""Why a call to a platform failed, and how an instructor is told."""

from enum import StrEnum

from course_app.platform.outbox.kinds import OwnReason
from graders.words.templates import translatable


class Reason(StrEnum):
    """The values are stored."""

    UNREACHABLE = "unreachable"
    SLOW = "slow"
    LIMITED = "limited"
    BROKEN = "broken"
    UNREADABLE = "unreadable"
    UNSAFE_ADDRESS = "unsafe address"
    NO_TOKEN = "no token"
    FORBIDDEN = "forbidden"
    GONE = "gone"
    NOT_NEWER = "not newer"
    REFUSED = "refused"
    NO_COLUMN = "no column"


SENTENCES: dict[str, str] = {
    Reason.UNREACHABLE: translatable("The LMS could not be reached."),
    Reason.SLOW: translatable("The LMS did not answer in time."),
    Reason.LIMITED: translatable("The LMS asked for fewer requests."),
    Reason.BROKEN: translatable("The LMS had an error of its own."),
    Reason.UNREADABLE: translatable("The LMS sent an answer that could not be read."),
    Reason.UNSAFE_ADDRESS: translatable(
        "The LMS named an address that does not use HTTPS, or that belongs to another site."
    ),
    Reason.NO_TOKEN: translatable(
        "The LMS gave this site no access. Its administrator should check the tool's keys and services."
    ),
    Reason.FORBIDDEN: translatable("The LMS does not allow this. Its administrator should check the tool's services."),
    Reason.GONE: translatable("The LMS no longer has this column, course or person."),
    Reason.NOT_NEWER: translatable(
        "The LMS holds a newer score, perhaps one that was typed there. It was left as it is."
    ),
    Reason.REFUSED: translatable("The LMS refused it."),
    Reason.NO_COLUMN: translatable("The LMS has no column for it yet. Save the link in the LMS, and open it once."),
    OwnReason.DEFECT: translatable("Something broke on our side. The error has been logged."),
}
