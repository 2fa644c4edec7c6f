"""Which language a reader gets."""

import re

import pytest
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from graders.words.locales import terminal_locale
from tests.classes import school
from tests.fixtures.site import sign_in

course_folder = school.course_folder


def locale_of(client, path="/", header=None):
    response = client.get(path, headers={"Accept-Language": header} if header is not None else {})
    locale = re.search(r'<html lang="(.*?)"', response.text)[1]
    assert response.headers["Content-Language"] == locale
    return locale


def test_the_browser_decides_until_the_reader_does(client):
    expected = {
        "ru-RU,ru;q=0.9,en;q=0.8": "ru",
        "en;q=0.5, RU": "ru",
        "de,ru;q=0.7,en;q=0.3": "ru",
        "en-GB,ru;q=0.9": "en",
        "zh-CN,zh;q=0.9": "zh-Hans",
        "zh": "zh-Hans",
        "zh-hans-SG": "zh-Hans",
        "zh-TW,en;q=0.5": "en",
        "my-MM": "my",
        "ru;q=0": "en",
        "*": "en",
        "": "en",
        "../../ru.po,;q=x,-,a-b-c-d-e-f," + "x" * 5000: "en",
    }
    assert {header: locale_of(client, header=header) for header in expected} == expected


def test_a_course_in_russian_has_a_russian_interface_unless_the_browser_asks_for_another(client, course_folder):
    (course_folder / "lessons/README.md").write_text("---\nlanguage: ru\n---\n# Курс\n")
    assert [locale_of(client, header=header) for header in (None, "de", "en")] == ["ru", "ru", "en"]


def test_an_account_keeps_the_choice_for_every_browser(app, client_for, learner):
    reply = client_for(learner).post("/language?next=/glossary", data={"locale": "zh-Hans"})
    assert reply.location == "/glossary"
    sign_in(other := app.test_client(), learner.email)
    assert locale_of(other, header="ru") == "zh-Hans"
    other.post("/language", data={"locale": ""})
    assert locale_of(other, header="ru") == "ru"


def test_a_visitors_choice_goes_to_their_account_and_to_nobody_elses(client, client_for, learner, instructor):
    client.post("/language", data={"locale": "ru"})
    assert locale_of(client, header="en") == "ru"
    sign_in(client, learner.email)
    client.post("/sign-out")
    sign_in(client, instructor.email)
    assert [locale_of(client_for(user), header="en") for user in (learner, instructor)] == ["ru", "en"]


def test_only_an_offered_language_can_be_chosen_and_one_that_has_gone_is_passed_over(client, client_for, make_user):
    assert client.post("/language", data={"locale": "../ru"}).status_code == 400
    assert locale_of(client_for(make_user(locale="eo")), header="ru") == "ru"


def test_burmese_has_an_interface_around_the_original_course(client):
    page = client.get("/lessons/asking", headers={"Accept-Language": "my"}).text
    assert re.search(r'<nav class="site-nav".*?>\s*<a [^>]*>[က-႟]', page, re.DOTALL)
    assert re.search(r'<h1 [^>]*lang="en"[^>]*>Asking', page)
    assert "translation-note" in page and "translation-note" not in client.get("/lessons/asking").text


def test_an_outage_is_explained_in_the_browsers_language(app, client_for, learner):
    client = client_for(learner)

    @event.listens_for(app.extensions["engine"], "before_cursor_execute")
    def fail(*_):
        raise OperationalError("", {}, OSError("gone"))

    response = client.get("/progress", headers={"Accept-Language": "ru"})
    assert response.status_code == 503 and "База данных" in response.text


@pytest.mark.parametrize(
    ("variables", "locale"),
    [
        ({"LANG": "ru_RU.UTF-8"}, "ru-RU"),
        ({"LANG": "ru_RU.UTF-8", "LC_ALL": "C.UTF-8"}, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "zh_CN:en"}, "zh-CN"),
        ({}, "en"),
    ],
)
def test_a_command_follows_the_variables_of_gettext(monkeypatch, variables, locale):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert terminal_locale() == locale
