"""What counts as an address, a name and a password."""

import re
import unicodedata

from course_app.platform.forms.refusals import Refused
from course_app.platform.words import say

MAX_EMAIL = 254
MAX_NAME = 100
MIN_PASSWORD = 8
MAX_PASSWORD = 256

_EMAIL = re.compile(r'[^\s@<>,;"]+@[^\s@<>,;".]+(\.[^\s@<>,;".]+)*')


def normal_email(text: str) -> str:
    email = unicodedata.normalize("NFC", text.strip().lower()) if len(text) <= 2 * MAX_EMAIL else ""
    email = email.replace("\u2019", "'")  # as a word processor or a phone rewrites o'neil@
    if len(email) > MAX_EMAIL or not email.isprintable() or not _EMAIL.fullmatch(email):
        raise Refused("email", say("Enter an email address such as ada@example.org."))
    return email


def normal_name(text: str, *, field: str = "name") -> str:
    name = " ".join(text.split())
    if not 0 < len(name) <= MAX_NAME:
        raise Refused(field, say("Enter a name of 1 to {most} characters.", most=MAX_NAME))
    if name != without_controls(name):
        raise Refused(field, say("A name cannot hold control characters."))
    return name


def without_controls(text: str) -> str:
    return "".join(character for character in text if unicodedata.category(character) not in ("Cc", "Cs"))


def require_sound_password(password: str) -> None:
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        advice = say("Choose a password of {least} to {most} characters.", least=MIN_PASSWORD, most=MAX_PASSWORD)
        raise Refused("password", advice)
