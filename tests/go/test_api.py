"""Go through the API, the commands and a class."""

import io
import zipfile

import pytest
from sqlalchemy import select

from course_app.course.current import current_course
from course_app.grading.queue.models import Job
from course_app.grading.regrading import preview_regrade, start_regrade
from course_app.platform.storage.database import db
from course_app.tutor.prompt import Question, messages
from tests.classes.school import words
from tests.go.small_course import RIGHT, STARTER
from tests.grading.queue import small_course as python
from tests.grading.queue.fixtures import drain


def test_the_language_is_part_of_a_submission_and_of_its_key(api, submit_go):
    first = submit_go(key="one").json
    assert (first["language"], submit_go(key="one").json["id"]) == ("go", first["id"])
    assert api.submit(RIGHT, key="one").status_code == 422
    assert api.submit().json["language"] == "python"
    assert [each["id"] for each in api.get("submissions?language=go").json["submissions"]] == [first["id"]]
    assert [submit_go(language=name).status_code for name in ("rust", "", 1)] == [400] * 3
    assert "not offered in Go" in submit_go(exercise="plain").json["error"]


@pytest.mark.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)
def test_each_language_has_its_own_draft_and_snapshots_and_the_page_opens_the_last_used(client_for, learner):
    client, path = client_for(learner), "/api/drafts/stock"
    assert client.get(f"{path}?language=go").json == {"code": STARTER, "version": 0}
    assert client.put(path, json={"code": "py", "version": 0}).json["version"] == 1
    assert "stock(url)" in client.get("/exercises/stock").text
    assert client.put(path, json={"code": "go", "version": 0, "language": "go"}).json["version"] == 1
    assert client.put(f"{path}?language=go", json={"code": "go 2", "version": 1}).json["version"] == 2
    client.post(f"{path}/snapshots", json={"code": "old", "reason": "reset", "language": "go"})

    assert [client.get(path + query).json["code"] for query in ("", "?language=go")] == ["py", "go 2"]
    assert [len(client.get(f"{path}/snapshots{query}").json["snapshots"]) for query in ("", "?language=go")] == [0, 1]
    page = words(client.get("/exercises/stock"))
    assert "Stock(url)" in page and "json.Decoder" in page and "Stock in Go" in page and ".json()" not in page
    assert {row["language"] for row in client.get("/account/export").json["drafts"]} == {"python", "go"}


def test_the_tutor_is_told_the_go_task_and_lesson(app_context):
    course = current_course()
    told = messages(course, course.exercises["stock"], "go", Question("Why?"))[0]["content"]
    assert "Stock(url)" in told and "package main" in told and "import requests" not in told


@pytest.mark.usefixtures("go", "prompt_worker")
def test_go_is_run_graded_and_regraded(api, submit_go, worker, learner, app):
    snippet = api.post("runs", json={"lesson": "in-go", "snippet": "1"}).json
    assert snippet["history"][0]["prints"][0]["text"] == "503\n"
    broken = {"exercise": "stock", "code": STARTER.replace("return 0", "return zero"), "language": "go"}
    assert api.post("runs", json=broken).json["checks"][0]["line"] == 4
    assert (submit_go().json["status"], api.progress) == ("passed", {"stock": "passed"})
    assert api.get("exercises/stock/solutions?language=go").json["solutions"][0]["code"] == RIGHT
    with app.app_context():
        regrade = start_regrade("stock", [learner.id])
        assert db.scalars(select(Job.language)).all() == ["go"]
        db.commit()
        drain(worker)
        preview = preview_regrade(regrade)
        assert (preview.finished, preview.errors, preview.changes) == (True, 0, [])


@pytest.mark.usefixtures("go", "prompt_worker")
def test_a_pass_in_either_language_counts_unless_the_assignment_names_one(taught, api, submit_go, learner):
    def change(**rules):
        return taught.post(f"/assignments/{number}", name="Week 1", due="2199-03-01", exercises=["stock"], **rules)

    student = taught.enrol(learner)
    number = taught.assign("2199-03-01", ["stock"], language="go", early_solutions="on")
    form = taught.get(f"/assignments/{number}").text
    assert form.count('name="exercises:stock"') == 1 and '<option value="go" selected>' in form
    assert "counts only Go" in api.submit().json["note"]
    assert (taught.points(), taught.table()[0]["stock"]) == ([0], "attempted")
    assert api.get("exercises/stock/solutions?language=go").status_code == 403
    assert api.get("exercises/stock").json["language"] == "go"
    change(language="")
    assert taught.points() == [10]

    change(language="go", attempts="1")
    assert "takes only Go" in api.submit().json["error"]
    assert "note" not in submit_go().json
    assert (taught.points(), taught.table()[0]["stock"]) == ([10], "passed")
    assert '"language": "go"' in taught.get(f"{student}/exercises/stock").text
    archive = zipfile.ZipFile(io.BytesIO(taught.get("/code.zip").data))
    assert {name: archive.read(name).decode() for name in archive.namelist() if name.endswith(".go")} == {
        "_starters/stock/stock.go": STARTER,
        f"stock/{learner.email}-1/stock.go": RIGHT,
    }
    refused = taught.post("/assignments/new", name="Week 2", due="2199-03-01", exercises=["plain"], language="go")
    assert "Only Python is not offered in Go" in words(refused)


@pytest.mark.usefixtures("go")
def test_the_commands_fetch_submit_and_assign_go(live_server, retrylab, token_for, learner, taught, tmp_path):
    remote = {"RETRYLAB_URL": live_server.url, "RETRYLAB_TOKEN": token_for(learner)}
    taught.enrol(learner)
    retrylab("class", "assign", "Networks", "Week 1", "stock", "--due", "2199-03-01", "--language", "go")
    assert "solution.go --watch" in retrylab("fetch", "stock", tmp_path / "work", **remote).stdout
    assert "`Stock(url)`" in (tmp_path / "work/task-go.md").read_text()
    for name, code, points in (("solution.py", python.RIGHT, 0), ("solution.go", RIGHT, 10)):
        (tmp_path / "work" / name).write_text(code)
        result = retrylab("submit", "stock", tmp_path / "work" / name, **remote)
        assert (result.returncode, taught.points(), "counts only Go" in result.stderr) == (0, [points], not points)
