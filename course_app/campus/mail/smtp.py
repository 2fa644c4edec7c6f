"""Handing one letter to the operator's mail server."""

import re
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from functools import cache
from urllib.parse import unquote, urlsplit

import idna

from course_app.campus.mail.reasons import Reason
from course_app.platform.outbox.kinds import NotDelivered, TryLater, Undeliverable
from course_app.platform.settings import Settings, is_loopback

TIMEOUT_SECONDS = 30
PAUSE_SECONDS = 60  # after a refusal that every other letter would meet too
DEFAULT_PORTS = {"smtp": 587, "smtps": 465}

# Long lines keep a link in one piece.
_POLICY = policy.SMTP.clone(cte_type="7bit", max_line_length=998, refold_source="none")
# With brackets, a colon or an encoded word, a mail server might read another mailbox out of the address.
_PLAIN_MAILBOX = re.compile(r"(?!.*=\?)[^\s()<>\[\]:;@\\,\"]+")


def send(settings: Settings, address: str, subject: str, text: str) -> None:
    sender, recipient = parseaddr(settings.mail_from or "")[1], _deliverable(address)
    letter = EmailMessage(_POLICY)
    letter["From"], letter["To"], letter["Date"] = settings.mail_from, recipient, formatdate(usegmt=True)
    letter["Message-ID"], letter["Auto-Submitted"] = make_msgid(domain=sender.rpartition("@")[2]), "auto-generated"
    # Assigning would decode any "=?" in a class's name as if it were an encoded word.
    letter.set_raw("Subject", Header(subject, "utf-8" if "=?" in subject else None, header_name="Subject").encode())
    letter.set_content(text)
    with connected(settings) as server:
        try:
            server.send_message(letter, sender, [recipient])
        except smtplib.SMTPNotSupportedError as error:
            raise Undeliverable(Reason.BAD_ADDRESS) from error
        except smtplib.SMTPRecipientsRefused as error:
            raise _refusal(*error.recipients[recipient], Reason.BAD_ADDRESS) from error
        except smtplib.SMTPDataError as error:
            raise _refusal(error.smtp_code, error.smtp_error, Reason.REJECTED) from error


@contextmanager
def connected(settings: Settings) -> Iterator[smtplib.SMTP]:
    """Encrypted and logged in. Inside, any failure that is not about one letter becomes `TryLater`."""
    url = urlsplit(settings.mail_url or "")
    where = (url.hostname or "", url.port or DEFAULT_PORTS[url.scheme], urlsplit(settings.url or "").hostname)
    try:
        if url.scheme == "smtps":
            server: smtplib.SMTP = smtplib.SMTP_SSL(*where, timeout=TIMEOUT_SECONDS, context=_tls())
        else:
            server = smtplib.SMTP(*where, timeout=TIMEOUT_SECONDS)
        with closing(server):
            server.ehlo_or_helo_if_needed()
            if url.scheme == "smtp" and url.query != "tls=off":
                _start_tls(server, is_required=not is_loopback(where[0]))
            if url.username:
                server.login(unquote(url.username), unquote(url.password or ""))
            yield server
            with suppress(OSError):  # The server has the letter, and must not get it again.
                server.quit()
    except ssl.SSLCertVerificationError as error:
        raise TryLater(Reason.INSECURE, error.verify_message, pause=PAUSE_SECONDS) from error
    except smtplib.SMTPResponseException as error:
        words = _words(error.smtp_code, error.smtp_error)
        if error.smtp_code < 500:
            raise TryLater(Reason.DEFERRED, words) from error
        raise TryLater(Reason.SITE_REFUSED, words, pause=PAUSE_SECONDS) from error
    except (smtplib.SMTPNotSupportedError, UnicodeError) as error:  # It takes no password, or not this one.
        raise TryLater(Reason.SITE_REFUSED, type(error).__name__, pause=PAUSE_SECONDS) from error
    except OSError as error:
        raise TryLater(Reason.UNREACHABLE, str(error)) from error


def _start_tls(server: smtplib.SMTP, *, is_required: bool) -> None:
    if server.has_extn("starttls"):
        server.starttls(context=_tls())
    elif is_required:
        raise TryLater(Reason.INSECURE, "STARTTLS", pause=PAUSE_SECONDS)


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _deliverable(address: str) -> str:
    mailbox, _, domain = address.rpartition("@")
    with suppress(idna.IDNAError):
        if _PLAIN_MAILBOX.fullmatch(mailbox):
            return f"{mailbox}@{idna.encode(domain).decode()}"
    raise Undeliverable(Reason.BAD_ADDRESS)


def _refusal(code: int, text: bytes | str, if_final: Reason) -> NotDelivered:
    words = _words(code, text)
    return Undeliverable(if_final, words) if code >= 500 else TryLater(Reason.DEFERRED, words)


def _words(code: int, text: bytes | str) -> str:
    return f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"
