import re

import pytest

from course_app.course import live
from course_app.course.current import live_course
from course_app.grading.models import Submission
from course_app.grading.progress import refresh_progress
from course_app.platform.storage.database import db
from tests.course.writing import QUIZ, embed, exercise, write
from tests.fixtures.site import on_both_databases


@pytest.fixture
def course_folder(tmp_path):
    lessons = {
        "lessons/1-one.md": f"# One\n{QUIZ}{embed('double')}",
        "lessons/2-two.md": f"# Two\n{QUIZ}",
        "lessons/3-three.md": f"# Three\n{QUIZ}",
    }
    return write(tmp_path / "course", lessons | exercise())


@pytest.fixture
def ada(client_for, learner):
    return client_for(learner)


@pytest.fixture
def pass_exercise(app, learner):
    def pass_exercise():
        with app.app_context():
            db.add(Submission(user_id=learner.id, exercise="double", code="", idempotency_key="1", status="passed"))
            db.flush()
            refresh_progress(db, "double", [learner.id])
            db.commit()

    return pass_exercise


def solve(client, lesson, choice=1):
    return client.post(f"/api/lessons/{lesson}/quizzes/sky", json={"choices": [choice]}).json


def tally(client):
    return re.search(r"(\d+ of \d+) exercises and quick checks", client.get("/").text)[1]


def continues_at(client):
    link = re.search(r'href="([^"]*)">(Continue|Start the course)<', client.get("/").text)
    return link and link[1]


@on_both_databases
def test_a_right_answer_counts_once_and_a_wrong_one_never_undoes_it(ada):
    assert not solve(ada, "one", choice=0)["saved"]
    assert tally(ada) == "0 of 4"
    assert solve(ada, "one")["saved"] and solve(ada, "one")["saved"]
    solve(ada, "one", choice=0)
    assert tally(ada) == "1 of 4"


@on_both_databases
def test_one_readers_progress_is_never_shown_to_another(ada, client, client_for, make_user, pass_exercise):
    solve(ada, "one")
    pass_exercise()
    page = ada.get("/lessons/one").text
    assert 'pass">Solved' in page and "Review exercise" in page
    for other in (client, client_for(make_user())):
        page = other.get("/lessons/one").text
        assert 'pass" hidden>Solved' in page and "Start exercise" in page


def test_continue_leads_onward_from_the_latest_work_and_then_to_what_was_skipped(ada, pass_exercise):
    assert continues_at(ada) == "/lessons/one"
    solve(ada, "one")
    assert continues_at(ada) == "/lessons/one#exercise-double"
    solve(ada, "two")
    assert continues_at(ada) == "/lessons/three"
    solve(ada, "three")
    assert continues_at(ada) == "/lessons/one#exercise-double"
    pass_exercise()
    assert continues_at(ada) is None
    assert "finished every lesson" in ada.get("/").text


def test_progress_survives_renumbering_deleting_and_restoring(app, ada, course_folder, pass_exercise, monkeypatch):
    monkeypatch.setattr(live, "POLL_SECONDS", 0)
    live_course(app).reload = True
    solve(ada, "one")
    pass_exercise()

    lesson = (course_folder / "lessons/1-one.md").rename(course_folder / "lessons/9-one.md")
    assert "Lesson 3 of 3" in ada.get("/lessons/one").text
    assert tally(ada) == "2 of 4"

    away = {path: path.rename(course_folder / path.name) for path in (lesson, course_folder / "exercises/double")}
    assert tally(ada) == "0 of 2"

    for home, path in away.items():
        path.rename(home)
    assert tally(ada) == "2 of 4"
    assert "Finished" in ada.get("/").text
