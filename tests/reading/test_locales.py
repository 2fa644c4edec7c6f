import json
import re

import pytest

from course_app.course.current import live_course
from course_app.grading.runs import RunRequest, plan_run
from graders.words.locales import reading_in
from tests.course.writing import QUIZ, embed, exercise, fill_in, translate, write

RU, EN = {"Accept-Language": "ru"}, {"Accept-Language": "en"}
STARTER = "def double(number):\n    # Write it.\n    pass\n"
WORDS = {
    "Title": "Заголовок",
    "Exam": "Экзамен",
    "Label": "Подпись",
    "That is grass.": "Это трава.",
    "Write it.": "Напишите.",
}


@pytest.fixture
def course_folder(tmp_path):
    files = {
        "lessons/a.md": f"# Title\n\n![A](a.svg)\n\n```python run\nprint(1)  # Write it.\n```\n{QUIZ}{embed('double')}",
        "lessons/a.svg": '<svg xmlns="http://www.w3.org/2000/svg"><text>Label</text></svg>',
        "lessons/exam.md": "---\nprivate: true\n---\n# Exam",
    }
    translate(folder := write(tmp_path / "course", files | exercise(starter=STARTER)), "ru")
    for path in folder.rglob("*.po"):
        fill_in(path, WORDS)
    return folder


def test_two_readers_get_a_lesson_and_its_images_each_in_their_locale(client):
    for headers, title, label in [(RU, "Заголовок", "Подпись"), (EN, "Title", "Label"), (RU, "Заголовок", "Подпись")]:
        page = client.get("/lessons/a", headers=headers).text
        assert f'lang="{headers["Accept-Language"]}">{title}</h1>' in page
        assert 'lang="en">Double</p>' in page
        with client.get("/files/lessons/a.svg", headers=headers) as image:
            assert f">{label}<" in image.text
            assert "sandbox" in image.headers["Content-Security-Policy"]
    assert (
        "Это трава." in client.post("/api/lessons/a/quizzes/sky", json={"choices": [0]}, headers=RU).json["notes"]["0"]
    )
    assert "/lessons/a" in client.get("/search?q=заголовки", headers=RU).text


def test_what_is_kept_from_a_reader_is_kept_in_every_locale(client):
    assert client.get("/lessons/exam", headers=RU).status_code == 404
    assert "Экзамен" not in client.get("/", headers=RU).text


def test_a_visitor_may_run_a_translated_snippet_as_written(app):
    code = "print(1)  # Напишите.\n"
    with app.test_request_context(), reading_in("ru"):
        assert plan_run(RunRequest(lesson="a", snippet="1", code=code), signed_in=False).code == code


def test_an_untouched_starter_follows_the_locale_and_work_does_not(client_for, learner):
    client, russian = client_for(learner), STARTER.replace("Write it.", "Напишите.")
    assert json.dumps(russian) in re.sub(r"\s*\n\s*", "", client.get("/exercises/double", headers=RU).text)
    client.put("/api/drafts/double", json={"code": russian, "version": 0}, headers=RU)
    assert client.get("/api/drafts/double", headers=EN).json == {"code": STARTER, "version": 1}
    own = russian.replace("Напишите.", "Моя заметка.")
    client.put("/api/drafts/double", json={"code": own, "version": 1}, headers=EN)
    assert client.get("/api/drafts/double", headers=EN).json == {"code": own, "version": 2}


def test_a_saved_translation_is_shown_under_reload(app, client, course_folder, monkeypatch):
    monkeypatch.setattr("course_app.course.live.POLL_SECONDS", 0)
    live_course(app).reload = True
    assert "Заголовок" in client.get("/lessons/a", headers=RU).text
    fill_in(course_folder / "lessons/a.ru.po", {"Title": "Другое название"})
    assert "Другое название" in client.get("/lessons/a", headers=RU).text
