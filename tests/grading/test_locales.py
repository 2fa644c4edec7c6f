"""One stored verdict is worded for each of its readers."""

import pytest

from course_app.grading.client import Client
from graders.words.locales import reading_in
from tests.course.writing import fill_in, translate
from tests.grading.queue.small_course import write_course
from tests.report.pseudo import pseudo

SCENARIOS = "from graders import reply\ndef flaky(request):\n    request.effect('charged')\n    return reply(503)\n"
RUSSIAN = {"Accept-Language": "ru"}

pytestmark = pytest.mark.usefixtures("app_context", "prompt_worker")


@pytest.fixture
def course_folder(tmp_path):
    folder = write_course(tmp_path / "course")
    (folder / "lessons/01-stock.py").write_text(SCENARIOS)
    assert translate(folder, "ru").exit_code == 0
    wanted = ("charged", "Reads the stock", "Return the stock.")
    for path in folder.rglob("*.po"):
        fill_in(path, {text: pseudo(text) for text in wanted})
    return folder


def test_a_verdict_follows_its_reader_and_not_its_sender(api):
    english, api.headers = api.headers, api.headers | RUSSIAN
    submitted = api.submit("def stock(url): ...").json
    api.headers = english
    shown = [each["checks"][0] for each in (submitted, api.get(f"submissions/{submitted['id']}").json)]

    assert [(each["name"], each["title"], each["message"]) for each in shown] == [
        ("reads_the_stock", pseudo("Reads the stock"), pseudo("Return the stock.")),
        ("reads_the_stock", "Reads the stock", "Return the stock."),
    ]


@pytest.mark.parametrize(
    ("locale", "code", "marked"),
    [
        ("en", "def stock(url): ...", {}),
        ("ru", "def stock(url): ...", {}),
        ("zh-Hans", "def stock(url): ...", {"title_locale": "en", "message_locale": "en"}),
        ("zh-Hans", "def stock(url): 1 / 0", {"title_locale": "en"}),
        (
            "my",
            "def stock(url): 1 / 0",
            {"title_locale": "en", "message_locale": "en", "story_locale": "en", "diagnosis_locale": "en"},
        ),
    ],
)
def test_a_text_without_a_translation_names_its_locale(api, locale, code, marked):
    api.headers |= {"Accept-Language": locale}
    verdict = api.submit(code).json
    shown = verdict["checks"][0] | verdict["history"][0]

    assert {name: value for name, value in shown.items() if name.endswith("_locale")} == marked


def test_a_snippets_effects_are_translated_with_its_lesson(client):
    reply = client.post("/api/runs", json={"lesson": "stock", "snippet": "1"}, headers=RUSSIAN)

    assert reply.json["history"][0]["attempts"][0]["effect"] == pseudo("charged")


def test_the_client_asks_for_the_terminals_locale():
    with reading_in("ru-RU"):
        assert Client("http://127.0.0.1", "token", print)._session.headers["Accept-Language"] == "ru-RU"
