import re
import ssl
from dataclasses import replace

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from sqlalchemy import update

from course_app.accounts.addresses import displace
from course_app.accounts.models import Purpose, User
from course_app.campus.identities.models import Identity
from course_app.campus.mail import smtp
from course_app.campus.mail.reasons import Reason
from course_app.campus.probes import probe_campus
from course_app.classes.classrooms import create_class
from course_app.platform.outbox.delivery import Sender
from course_app.platform.outbox.kinds import TryLater, Undeliverable
from course_app.platform.outbox.models import Message
from course_app.platform.settings import BadSetting
from course_app.platform.storage.database import db, utc_now
from course_app.platform.words import CATALOGUES
from graders.words.locales import current_locale
from tests.campus.school_systems import MailServer
from tests.fixtures.forms import form_of
from tests.fixtures.rows import every_row
from tests.fixtures.site import PASSWORD, sign_in, who_is

SITE = "https://lab.example.test"


@pytest.fixture
def server():
    with MailServer() as server:
        yield server


@pytest.fixture
def settings(settings, server):
    return replace(settings, url=SITE, mail_url=f"smtp://127.0.0.1:{server.port}", mail_from="Lab é <lab@example.test>")


@pytest.fixture
def delivered(app, app_context, server):
    """The letters since the last call."""

    def delivered():
        Sender(app).deliver_due()
        letters, server.letters = server.letters, []
        return letters

    return delivered


def link_in(letter):
    return re.search(rf"^{SITE}(/\S+/\w+)", letter.get_content(), re.MULTILINE)[1]


def forgot(client, email, **options):
    return client.post("/forgot-password", data={"email": email}, **options)


def test_a_forgotten_password_is_set_once_by_a_link_to_the_sites_own_address(app, client, learner, delivered):
    form = form_of(client.get("/forgot-password", base_url="http://other.test"))
    client.post(form.action, data=form.filled(email=learner.email.upper()), base_url="http://other.test", csrf=False)
    (letter,) = delivered()
    assert (letter.recipients, letter["From"]) == ([learner.email], "Lab é <lab@example.test>")
    assert link_in(letter).rpartition("/")[2] not in str(every_row())
    form_of(client.get(link_in(letter))).send(client, password="a newer password")
    assert client.get(link_in(letter)).status_code == 404
    assert sign_in(app.test_client(), learner.email, "a newer password").status_code == 302


def test_replies_and_limits_are_the_same_with_and_without_an_account(client, learner, delivered):
    def replies_and_letters(email):
        for _ in range(5):
            reply = forgot(client, email)
            shown = re.findall(r'role="status">(.*)', client.get(reply.location).text)
            yield (reply.status_code, sorted(reply.headers.keys()), shown), len(delivered())

    known, unknown = (list(zip(*replies_and_letters(email), strict=True)) for email in (learner.email, "no@x.test"))
    assert (known[0], known[1], unknown[1]) == (unknown[0], (1, 1, 1, 0, 0), (0,) * 5)


def test_a_mailed_link_spares_the_operators_and_ends_with_the_address(client, learner, delivered, token_for):
    handed = f"/password/{token_for(learner, Purpose.PASSWORD)}"
    forgot(client, learner.email)
    mailed = link_in(*delivered())
    displace(db.get(User, learner.id))
    db.commit()
    assert (client.get(handed).status_code, client.get(mailed).status_code) == (200, 404)


def test_the_owner_of_an_address_shuts_out_whoever_signed_up_with_it(client, learner, delivered):
    for issuer, email in (("lms", learner.email), ("stranger", "mallory@example.test"), ("nameless", None)):
        db.add(Identity(issuer=issuer, subject="1", user_id=learner.id, email=email))
    db.commit()
    forgot(client, learner.email)
    form_of(client.get(link_in(*delivered()))).send(client, password="a newer password")
    assert [identity.issuer for identity in every_row()["identities"]] == ["lms"]


def test_an_address_that_a_school_did_not_verify_gets_no_link(client, make_user, delivered):
    user = make_user(password_hash=None)
    db.add(Identity(issuer="lms", subject="1", user_id=user.id, email=user.email))
    db.commit()
    forgot(client, user.email)
    assert "/password/" not in delivered()[0].get_content()


def test_an_address_is_verified_by_its_link_in_its_own_account(app, client, client_for, learner, delivered):
    client.post("/sign-up", data={"email": "zoe@example.test", "name": "Visit spam.test", "password": PASSWORD})
    (letter,) = delivered()
    assert "spam" not in letter.as_string()
    assert app.test_client().get(link_in(letter)).location.startswith("/sign-in?next=")
    assert client_for(learner).get(link_in(letter)).status_code == 404
    form_of(client.get("/account"), "/verify").send(client)
    client.get(link_in(*delivered()))
    assert [user.id for user in every_row()["users"] if user.is_email_verified] == [who_is(client)]


def test_an_import_mails_invitations_and_the_instructor_sees_what_failed(
    client, client_for, instructor, learner, server, delivered
):
    home = f"/classes/{create_class('Networks', 'UTC', [instructor]).id}"
    db.commit()
    grace, server.replies = client_for(instructor), {"gone@x.test": "550 No <such> user", "full@x.test": "452 Later"}
    preview = grace.post(f"{home}/roster", data={"typed": "Email\nzoe@x.test\ngone@x.test\nfull@x.test"})
    form_of(preview, "/import").send(grace)
    (letter,) = delivered()
    form_of(client.get(link_in(letter))).send(client, name="Zoë", password=PASSWORD)
    page = grace.get(home).text
    assert ("550 No &lt;such&gt; user" in page, "asked us to try later" in page) == (True, True)

    server.replies = {}
    db.execute(update(Message).where(Message.ready_at.is_not(None)).values(ready_at=utc_now()))
    db.commit()
    assert sorted(letter["To"] for letter in delivered()) == ["full@x.test", "zoe@x.test"]  # Hers verifies the address.
    assert client_for(learner).post(f"{home}/invitations/mail").status_code == 404
    assert [grace.post(f"{home}/invitations/mail").status_code for _ in range(4)] == [302, 302, 302, 429]
    assert sorted(letter["To"] for letter in delivered()) == ["full@x.test", "gone@x.test"]


def test_the_command_leaves_invitations_for_the_server(in_process, tmp_path, delivered):
    create_class("Networks", "UTC", [])
    db.commit()
    (tmp_path / "roster.csv").write_text("email\nzoe@x.test\n")
    assert "will mail 1 invitation" in in_process("roster", "import", "Networks", tmp_path / "roster.csv").stderr
    assert link_in(*delivered()).startswith("/invitations/")


def test_a_letter_is_in_its_recipients_locale_or_else_in_the_senders(
    in_process, tmp_path, make_user, delivered, monkeypatch
):
    monkeypatch.setattr(CATALOGUES, "translate", lambda *_: f"Написано: {current_locale()}")
    monkeypatch.setenv("LANGUAGE", "ru")
    make_user("li@x.test", locale="zh-Hans")
    make_user("al@x.test")
    create_class("Networks", "UTC", [])
    db.commit()
    (tmp_path / "roster.csv").write_text("email\nli@x.test\nal@x.test\nzoe@x.test\n")
    in_process("roster", "import", "Networks", tmp_path / "roster.csv")
    assert {letter["To"]: letter["Subject"] for letter in delivered()} == {
        "li@x.test": "Написано: zh-Hans",
        "al@x.test": "Написано: ru",
        "zoe@x.test": "Написано: ru",
    }


@pytest.mark.parametrize(
    "name", ["=?utf-8?q?x=0D=0ABcc:_a@b.test?=", 'Bcc: a@b.test, "x" <c@d>', "Núñez 重试 " * 11 + "."]
)
def test_a_name_stays_text_in_a_header(settings, server, name):
    smtp.send(settings, "zoe@example.test", f"Invited to {name}", f"{name}\n.\nThe end\n")
    (letter,) = server.letters
    assert (letter["Subject"], letter["Bcc"], letter.recipients) == (f"Invited to {name}", None, ["zoe@example.test"])
    assert letter.get_content().splitlines() == [name, ".", "The end"]


def test_a_letter_goes_to_exactly_its_address_or_nowhere(settings, server):
    for address in ("a(b)@x.test", "a:b@x.test", "=?utf-8?q?b?=@x.test", "a@x.test(y.test", "a@[127.0.0.1]"):
        with pytest.raises(Undeliverable):
            smtp.send(settings, address, "Hello", "Hello")
    for address in ("o'neil+lab@x.test", "a@straße.test", "zoë@x.test"):
        smtp.send(settings, address, "Héllo " * 30, "Hello")
    recipients = [letter.recipients for letter in server.letters]
    assert recipients == [["o'neil+lab@x.test"], ["a@xn--strae-oqa.test"], ["zoë@x.test"]]


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_the_password_goes_only_to_a_trusted_server(settings, monkeypatch, scheme):
    authority, tls, passwords = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), []
    authority.issue_cert("127.0.0.1").configure_cert(tls)

    def authenticate(_server, _session, _envelope, _mechanism, given):
        passwords.append(given.password)
        return AuthResult(success=given.password == b"p@ss/", handled=False)

    def failure(password):
        with pytest.raises(TryLater) as raised:
            smtp.send(site(password), "zoe@x.test", "Hello", "Hello")
        return raised.value.reason

    def site(password):
        return replace(settings, mail_url=f"{scheme}://lab:{password}@127.0.0.1:{server.port}")

    options = {"tls_context": tls} if scheme == "smtp" else {"ssl_context": tls, "auth_require_tls": False}
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    monkeypatch.setattr(smtp, "_tls", lambda: trusting)
    with MailServer(authenticator=authenticate, **options) as server:
        assert (failure("p%40ss%2F"), passwords) == (Reason.INSECURE, [])
        authority.configure_trust(trusting)
        assert failure("wrong") == Reason.SITE_REFUSED
        smtp.send(site("p%40ss%2F"), "zoe@x.test", "Hello", "Hello")
        assert len(server.letters) == 1
        server.stop()
        assert failure("any") == Reason.UNREACHABLE


def test_a_server_on_another_machine_must_offer_tls(settings, monkeypatch):
    monkeypatch.setattr(smtp, "is_loopback", lambda host: False)
    assert probe_campus(settings)[0][1].startswith("insecure")
    assert probe_campus(replace(settings, mail_url=f"{settings.mail_url}?tls=off"))[0][1] == ""


def test_unusable_settings_are_named(settings):
    for name, value in (
        *(("mail_from", value) for value in (None, "Lab", "a@b.test\nBcc: c@d.test", "Lab, Inc <a@b.test>")),
        *(("mail_url", value) for value in ("http://mail.test", "smtp://a:b/c@mail.test", "smtp://mail.test?ssl=1")),
        *(("url", None), ("passwords", "no"), ("oidc_issuer", "https://school.test")),
    ):
        with pytest.raises(BadSetting, match=f"RETRYLAB_{name.upper()}"):
            replace(settings, **{name: value})
