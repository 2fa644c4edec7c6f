import pytest

from course_app.course.current import live_course
from course_app.course.loading import load_course
from course_app.workbench.next_step import next_step
from tests.course.writing import write


def test_an_unknown_exercise_is_not_found(client):
    assert client.get("/exercises/nothing").status_code == 404


def test_the_page_gives_away_no_solution_and_no_hidden_check(client_for, learner):
    text = client_for(learner).get("/exercises/fetch").text
    assert "Obeys retry after" in text
    assert "1 hidden check" in text
    assert "time.sleep" not in text
    assert "secret" not in text.lower()


def test_the_page_says_what_may_be_imported(client):
    assert (
        "the standard library, requests, httpx, urllib3, tenacity and stamina." in client.get("/exercises/fetch").text
    )


def test_the_page_names_the_exercises_own_libraries(client, course_folder):
    write(course_folder, {"exercises/fetch/task.md": "---\nlibraries: [PyYAML]\n---\n# Fetch\n\nFetch it."})
    page = client.get("/exercises/fetch").text
    assert "tenacity, stamina and yaml." in page
    assert "PyYAML" not in page


def test_solutions_are_closed_before_a_pass(client, client_for, learner):
    assert client.get("/api/exercises/fetch/solutions").status_code == 401
    assert client_for(learner).get("/api/exercises/fetch/solutions").status_code == 403


@pytest.mark.parametrize(
    ("current", "passed", "expected"),
    [
        ("fetch", [], "again"),
        ("again", [], "fetch"),
        ("again", ["fetch"], "waiting"),
        ("wait", ["fetch"], "again"),
        ("wait", ["fetch", "again"], None),
    ],
)
def test_the_next_step_finishes_the_lesson_then_moves_on(course_folder, current, passed, expected):
    course = load_course(course_folder)
    step = next_step(course, course.exercises[current], "python", dict.fromkeys(passed, "passed"))
    assert (step and step.id) == expected


@pytest.mark.parametrize("path", ["/exercises/fetch", "/progress"])
def test_the_pages_follow_the_course_while_it_is_being_edited(app, client_for, learner, path):
    live_course(app).reload = True
    assert "reload.js" in client_for(learner).get(path).text


def test_provided_modules_are_shown_as_text_and_helpers_are_not(client, course_folder):
    write(course_folder, {"exercises/fetch/provided/shop.py": "# <b>on show", "exercises/fetch/tools.py": "# withheld"})
    page = client.get("/exercises/fetch").text
    assert "<code>shop.py</code>" in page
    assert "&lt;b&gt;on show" in page
    assert "withheld" not in page
    assert "provided" not in client.get("/exercises/wait").text
