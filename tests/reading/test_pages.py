import pytest

from course_app.course import live
from course_app.course.current import live_course
from tests.course.writing import QUIZ, write


@pytest.mark.parametrize("path", ["/", "/lessons/errors", "/glossary", "/search", "/search?q=retry"])
def test_anyone_may_read(client, path):
    assert client.get(path).status_code == 200


@pytest.mark.parametrize("path", ["/lessons/nothing", "/lessons/04-errors", "/api/course/revision"])
def test_unknown_addresses_are_not_found(client, path):
    assert client.get(path).status_code == 404


def test_lessons_lead_to_their_neighbours(client):
    first, last = client.get("/lessons/errors").text, client.get("/lessons/backoff").text
    assert 'rel="next" href="/lessons/backoff"' in first and 'rel="prev"' not in first
    assert 'rel="prev" href="/lessons/errors"' in last and 'rel="next"' not in last


def test_the_page_does_not_depend_on_which_answer_is_right(client, app, course_folder, monkeypatch):
    def article(text):
        write(course_folder, {"lessons/sky.md": f"# Sky\n{text}"})
        return client.get("/lessons/sky").text.partition("<article>")[2].partition("</article>")[0]

    monkeypatch.setattr(live, "POLL_SECONDS", 0)
    live_course(app).reload = True
    other = "\n> [!QUIZ] sky\n> What colour is the sky?\n>\n> - [x] Green\n> - [ ] Blue\n>   - No.\n"
    assert "Blue" in article(QUIZ)
    assert article(QUIZ) == article(other)


def test_a_typed_answer_and_its_foreseen_mistakes_are_not_in_the_page(client):
    quiz = client.get("/lessons/errors").text.partition('id="quiz-total-wait"')[2].partition("</form>")[0]
    assert "sum" in quiz
    assert "7" not in quiz and "14" not in quiz


def test_the_glossary_says_where_a_term_is_used(client):
    assert 'href="/lessons/errors"' in client.get("/glossary").text.partition('id="thundering-herd"')[2]


def test_only_linked_files_are_served_and_never_as_part_of_the_site(client, course_folder, tmp_path):
    links = "[a](notes.html) [b](04-errors.py) [c](outside.txt) ![d](alias.svg)"
    write(course_folder, {"lessons/a.md": f"# A\n{links}", "lessons/notes.html": "<script>", "lessons/other.png": b""})
    (course_folder / "lessons/outside.txt").symlink_to(write(tmp_path, {"private.txt": "private"}) / "private.txt")
    (course_folder / "lessons/alias.svg").symlink_to(course_folder / "exercises/first-retry/solution.py")

    with client.get("/files/lessons/images/lost-response.svg") as image:
        assert image.mimetype == "image/svg+xml"
        assert image.headers["Content-Security-Policy"].startswith("sandbox; default-src 'none'")
    with client.get("/files/lessons/notes.html") as attachment:
        assert attachment.mimetype == "application/octet-stream"
        assert attachment.headers["Content-Disposition"].startswith("attachment")
    for name in ["other.png", "04-errors.py", "04-errors.md", "outside.txt", "alias.svg", "../../private.txt"]:
        assert client.get(f"/files/lessons/{name}").status_code == 404


@pytest.mark.parametrize("path", ["/", "/lessons/errors", "/exercises/first-retry", "/progress", "/nothing"])
def test_under_reload_every_page_shows_the_problems(app, client_for, learner, course_folder, path):
    write(course_folder, {"lessons/04-errors.py": "flaky = [\n"})
    live_course(app).reload = True
    assert "lessons/04-errors.py:1" in client_for(learner).get(path).text


def test_under_reload_a_problem_shows_names_as_code_and_never_as_html(app, client, course_folder):
    write(course_folder, {"lessons/<b>.md": "# Bold"})
    live_course(app).reload = True
    assert "<code>&lt;b&gt;</code> cannot be an id" in client.get("/").text


def test_without_reload_the_course_stays_as_it_was_read(client, course_folder, monkeypatch):
    monkeypatch.setattr(live, "POLL_SECONDS", 0)
    client.get("/")
    write(course_folder, {"lessons/05-backoff.md": "# Changed"})
    assert "Changed" not in client.get("/lessons/backoff").text
