"""One cell of a roster: what other programs add to it, and whether it is an address or a login."""

import re
import unicodedata

from course_app.accounts.rules import MAX_EMAIL
from course_app.platform.forms.refusals import Refused
from course_app.platform.words import say

# As a mail program copies an address: Ada Lovelace <ada@example.org>
_NAMED_ADDRESS = re.compile(r"([^<>@]*)<([^<>]+)>")
_SCHEME = re.compile("^(mailto|smtp):", re.IGNORECASE)
# Brightspace writes #0042, and other programs '0042 or ="0042", so that a spreadsheet keeps the value as text.
_MARKED_AS_TEXT = re.compile(r"""#(.*)|'(.*?)'?|="(.*)\"""")
_DOMAIN = re.compile(r"([\w-]+\.)+[^\W\d_]{2}[\w-]*")
_USUAL_ADDRESS = re.compile(rf"[^\s@,;|]+@{_DOMAIN.pattern}")
_LOGIN = re.compile(r"\w[\w.+'-]*")


def tidy(cell: str) -> str:
    """Single spaces, composed accents, and none of the invisible characters that pasting leaves at the ends."""
    return " ".join(unicodedata.normalize("NFC", cell).split()).strip(" \u200b\u200e\u200f\ufeff")


def unmarked(cell: str) -> str:
    marked = _MARKED_AS_TEXT.fullmatch(cell)
    return "".join(marked.groups("")).strip() if marked else cell


def split_address(cell: str) -> tuple[str, str]:
    """The address or login in a tidy cell, and any name beside it."""
    address, name = cell.rstrip(",;"), ""
    if named := _NAMED_ADDRESS.fullmatch(address):
        address, name = named[2].strip(), named[1].strip(' "')
    return _SCHEME.sub("", unmarked(address)), name


def is_address(cell: str) -> bool:
    """Stricter than the rule for accounts, since it must tell an address from a title such as "Lab@home"."""
    return "@" in cell and len(cell) <= 2 * MAX_EMAIL and bool(_USUAL_ADDRESS.fullmatch(split_address(tidy(cell))[0]))


def is_login(cell: str) -> bool:
    return bool(_LOGIN.fullmatch(unmarked(tidy(cell))))


def normal_domain(text: str) -> str:
    domain = tidy(text).removeprefix("@").lower()
    if len(domain) > MAX_EMAIL or not _DOMAIN.fullmatch(domain):
        raise Refused("domain", say("Enter the domain alone: the part of an address after the @, such as example.edu."))
    return domain
