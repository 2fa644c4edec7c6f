"""`retrylab fetch` and `retrylab submit --watch`."""

import os
import signal
import subprocess
from types import SimpleNamespace

import pytest
import requests
import responses

from course_app.grading import client as client_module
from course_app.grading.client import Client, RequestFailed
from course_app.grading.handout import Handout
from course_app.workbench.local_copy import Outcome, task_markdown, write_local_copy
from tests.fixtures.site import RETRYLAB
from tests.workbench.small_course import HASTY, RIGHT, STARTER, write_course

URL = "http://127.0.0.1:1"
TASK = """\
# Fetch

Return the *decoded* JSON, as [the lesson](../../lessons/01-asking.md) does.

<!-- The secret check sends a 503. -->

## Hints

- A secret way is to loop.
"""
PRICES = "TAX = 'é'\n"


@pytest.fixture
def course_folder(tmp_path):
    exercise = write_course(tmp_path / "course") / "exercises/fetch"
    (exercise / "task.md").write_text(TASK)
    (exercise / "provided/shop").mkdir(parents=True)
    (exercise / "provided/shop/prices.py").write_text(PRICES)
    return tmp_path / "course"


@pytest.fixture
def handout(client_for, learner):
    return client_for(learner).get("/api/exercises/fetch").json


def read_until(process, words):
    text = ""
    while words not in text:
        line = process.stdout.readline()
        assert line, text
        text += line
    return text


def test_a_student_fetches_and_watches_through_a_restart(live_server, token_for, client_for, learner, tmp_path):
    (home := tmp_path / "home").mkdir()
    environment = os.environ | {"RETRYLAB_URL": live_server.url, "RETRYLAB_TOKEN": token_for(learner)}
    options = {"cwd": home, "env": environment, "text": True, "stderr": subprocess.STDOUT}
    command = "submit fetch fetch/solution.py"

    assert f"retrylab {command} --watch" in subprocess.check_output([*RETRYLAB, "fetch", "fetch"], **options)
    files = {path.relative_to(home / "fetch").as_posix(): path for path in home.rglob("*.*")}
    assert (files["solution.py"].read_text(), files["shop/prices.py"].read_text()) == (STARTER, PRICES)
    assert [name for name, path in files.items() if path.stat().st_mode & 0o200] == ["solution.py"]
    task = files["task.md"].read_text()
    assert task.startswith(f"# Fetch\n\nReturn the *decoded* JSON, as [the lesson]({live_server.url}/lessons/asking)")
    assert "secret" not in task

    def save(code):
        (home / "saving").write_text(code)
        (home / "saving").replace(files["solution.py"])

    with subprocess.Popen([*RETRYLAB, *command.split(), "--watch"], stdout=subprocess.PIPE, **options) as watch:
        try:
            shown = read_until(watch, "Save to run")
            assert "0 of 2 checks passed" in shown and f"To hand in, run:\n  retrylab {command}\n" in shown
            files["solution.py"].unlink()
            read_until(watch, "cannot be read")
            live_server.stop()
            save(HASTY)
            read_until(watch, "Trying again")
            save(RIGHT)
            live_server.start()
            shown += read_until(watch, "checks passed")
            assert "2 of 2 checks passed" in shown and "ecret" not in shown
        finally:
            watch.send_signal(signal.SIGINT)
        assert "hands nothing in" in watch.stdout.read()
    assert watch.returncode == 0
    assert client_for(learner).get("/api/submissions").json["submissions"] == []


@responses.activate
def test_fetching_again_changes_no_file_and_brings_the_missing_ones(handout, tmp_path):
    responses.get(f"{URL}/api/exercises/fetch", json=handout)

    def fetch():
        written = write_local_copy(Client(URL, "token", print).handout("fetch"), URL, tmp_path / "work")
        return {path.name: outcome for path, outcome in written}

    fetch()
    for name in ("solution.py", "task.md"):
        (tmp_path / "work" / name).unlink()
        (tmp_path / "work" / name).write_text("mine")
    (tmp_path / "work/shop/prices.py").unlink()

    assert fetch() == {
        "task.md": Outcome.OTHER_KEPT,
        "solution.py": Outcome.WORK_KEPT,
        "__init__.py": Outcome.UP_TO_DATE,
        "prices.py": Outcome.WRITTEN,
    }
    assert [(tmp_path / "work" / name).read_text() for name in ("solution.py", "task.md")] == ["mine", "mine"]


@responses.activate
def test_a_server_cannot_name_a_file_outside_the_folder(handout):
    for path in ("../shop.py", "/shop.py", "shop/../../shop.py", ".profile"):
        responses.get(f"{URL}/api/exercises/fetch", json=handout | {"provided": [{"path": path, "source": ""}]})
        with pytest.raises(RequestFailed, match="cannot be used"):
            Client(URL, "token", print).handout("fetch")


def test_a_task_keeps_its_formulas_and_describes_its_diagrams():
    formula = "<math><msup><mn>2</mn><mn>3</mn></msup></math>"
    html = f'<p>Wait {formula} s.</p><figure class="diagram"><img src="data:," alt="A-&gt;&gt;B: GET"></figure>'

    assert f"Wait {formula} s.\n\n```\nA->>B: GET\n```" in task_markdown(Handout("a", "A", html, "", "", []), URL)


@responses.activate
def test_a_watch_outlasts_a_long_outage_and_waits_as_it_is_asked(monkeypatch):
    monkeypatch.setattr(client_module, "time", SimpleNamespace(sleep=(waits := []).append))
    responses.post(f"{URL}/api/runs", status=429, json={"error": "Slow down."}, headers={"Retry-After": "90"})
    for _ in range(20):
        responses.post(f"{URL}/api/runs", body=requests.ConnectionError())
    responses.post(f"{URL}/api/runs", json={"status": "passed"})
    responses.post(f"{URL}/api/runs", status=401, json={"error": "This token is unknown."})
    client = Client(URL, "token", print)

    assert client.run_visible_checks("fetch", RIGHT) == {"status": "passed"}
    assert 90 <= waits[0] <= 91 and all(8 <= wait <= 16 for wait in waits[4:])
    with pytest.raises(RequestFailed, match="unknown"):
        client.run_visible_checks("fetch", RIGHT)
