"""A database and a backup that the released code made open whole, and show each user what they showed then."""

import csv
import io
import json
import shutil
import sqlite3
import tarfile
import time
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import select

from course_app.accounts.models import User
from course_app.accounts.users import sign_up
from course_app.app import create_app
from course_app.classes.grades.models import Cause, StoredGrade
from course_app.classes.grades.updates import update_grades
from course_app.classes.models import Assignment
from course_app.operations.backups import restore
from course_app.platform.base_app import create_base_app
from course_app.platform.settings import Settings
from course_app.platform.storage.database import db, open_database
from course_app.workbench.models import Draft
from tests.fixtures.server import LiveServer
from tests.fixtures.site import Client, sign_in, who_is


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("site.tar.xz")) as packed:
        packed.extractall(folder)
    return folder


@pytest.fixture(scope="module")
def then(archive):
    return json.loads((archive / "site.json").read_text())


@pytest.fixture(scope="module", params=["sqlite-database", "sqlite-backup", "postgresql-database", "postgresql-backup"])
def settings(request, archive, tmp_path_factory):
    url = request.getfixturevalue("postgres").new_database() if request.param.startswith("postgresql") else ""
    settings = Settings(data=tmp_path_factory.mktemp("data"), database_url=url)
    if request.param.endswith("backup"):
        engine = open_database(settings.database_url)
        restore(archive / "backup.db", engine)
        engine.dispose()
    elif url:
        with psycopg.connect(url) as connection:
            connection.execute((archive / "postgresql.sql").read_text())
    else:
        shutil.copy(archive / "retrylab.db", settings.data)
    return settings


@pytest.fixture(scope="module")
def app(settings, share_caches):
    app = create_app(settings)
    share_caches(app)
    app.testing, app.test_client_class = True, Client
    yield app
    app.extensions["engine"].dispose()


@pytest.fixture
def get(client, then):
    """A GET with that person's API token."""

    def get(who, path):
        reply = client.get(path, headers={"Authorization": f"Bearer {then['people'][who]['token']}"})
        assert reply.status_code == 200, path
        return reply

    return get


def cut_to(old, new):
    """`new` without the keys that have been added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list):
        return [*map(cut_to, old, new), *new[len(old) :]]
    return new


ATTEMPT_FACTS = ("start", "end", "outcome", "request", "response", "status", "retry_after", "effect", "line")


def essence(submission):
    """What the manual promises of a submission: its fields, its checks, and each timeline's events in order."""
    fields = ("id", "exercise", "code", "created_at", "status", "score", "regraded")
    return {name: submission[name] for name in fields} | {
        "checks": [
            # What a hidden check said is now withheld, and tests/graders/test_hidden.py holds that.
            (check["name"], check["passed"], check.get("hidden") or check["message"])
            for check in submission["checks"]
        ],
        "history": {
            timeline["check"]: {
                "attempts": [[a.get(fact) for fact in ATTEMPT_FACTS] for a in timeline.get("attempts", ())],
                "story": [(line["kind"], line["at"], line.get("index")) for line in timeline["story"]],
                "steps": [(step["at"], step["text"], step.get("detail")) for step in timeline.get("steps", ())],
                "crowd": timeline.get("crowd"),
            }
            for timeline in submission["history"]
        },
    }


def explained(submission):
    return {timeline["check"] for timeline in submission["history"] if timeline.get("diagnosis")}


def test_every_password_and_token_opens_its_own_account(app, then):
    for person in then["people"].values():
        browser = app.test_client()
        assert who_is(browser, person["token"]) == person["id"]
        sign_in(browser, person["email"], person["password"])
        assert who_is(browser) == person["id"]
        assert person["name"] in browser.get("/account").text


def test_drafts_snapshots_and_progress_are_kept(get, then):
    paths = {"draft": "/api/drafts/jitter", "snapshots": "/api/drafts/jitter/snapshots", "progress": "/api/progress"}
    for who, person in then["people"].items():
        for name, path in paths.items():
            assert cut_to(person[name], get(who, path).json) == person[name]


def test_all_stored_work_is_python_and_a_draft_in_go_can_stand_beside_it(app, get, then):
    export = get("zoe", "/account/export").json
    assert {row["language"] for table in ("submissions", "drafts", "snapshots") for row in export[table]} == {"python"}
    with app.app_context():
        assert set(db.scalars(select(Assignment.language))) == set(db.scalars(select(User.locale))) == {None}
        db.add(Draft(user_id=then["people"]["zoe"]["id"], exercise="jitter", language="go", code="", version=1))
        db.flush()
        db.rollback()


def test_every_verdict_tells_the_same_story(get, then):
    for who, person in then["people"].items():
        for old in person["submissions"]:
            new = get(who, f"/api/submissions/{old['id']}").json
            assert essence(new) == essence(old)
            # Explanations are made at display, so an old timeline may gain one.
            assert explained(new) >= explained(old)


def test_every_export_holds_the_same_work(get, then):
    for who, person in then["people"].items():
        old, new = person["export"], get(who, "/account/export").json
        new["submissions"] = [row for row in new["submissions"] if row["id"] != then["waiting"]["id"]]
        for table in ("submissions", "drafts", "snapshots", "solved_quizzes", "progress", "kept_passes", "extensions"):
            assert cut_to(old[table], new[table]) == old[table]
        for before, now in zip(old["verdicts"], new["verdicts"], strict=True):
            assert (now["status"], now["is_current"]) == (before["status"], before["is_current"])
            assert len(now["body"]["history"]) == len(before["body"]["history"])


def test_the_gradebooks_hold_the_same_marks(get, then):
    def rows(text):
        return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))

    for number, old in then["gradebooks"].items():
        assert cut_to(rows(old), rows(get("grace", f"/classes/{number}/gradebook.csv").text)) == rows(old)


def test_each_pass_is_worth_a_point_and_computing_the_grades_again_changes_nothing(app, get, then):
    for number in then["gradebooks"]:
        for row in csv.DictReader(io.StringIO(get("grace", f"/classes/{number}/gradebook.csv").text)):
            titles = [name.removesuffix(" (points)") for name in row if name.endswith(" (points)")]
            passes = [int(row[f"{title} (on time)"]) + int(row[f"{title} (late)"]) for title in titles]
            assert [int(row[f"{title} (points)"]) for title in titles] == passes
    with app.app_context():
        stored = select(StoredGrade.__table__).order_by(StoredGrade.student_id, StoredGrade.assignment_id)
        migrated = db.execute(stored).all()
        for number in then["gradebooks"]:
            update_grades(db, int(number), Cause.ASSIGNMENT)
        assert migrated and db.execute(stored).all() == migrated


def test_the_pages_show_the_classes_and_every_verdict(client, get, then):
    for path, text in {
        "": "Never Came",
        "/settings": "Ada Lovelace",
        "/assignments": "Week 2",
        "/students/1": "2098",  # The year of Zoë's extension.
        "/gradebook": "Núñez, Zoë",
        "/insights": "resilient-fetch",
        "/regrades/1": "Applied",
    }.items():
        assert text in get("ada", f"/classes/1{path}").text, path
    for old in then["people"]["zoe"]["submissions"]:
        page = get("grace", f"/classes/1/students/1/exercises/{old['exercise']}?submission={old['id']}").text
        assert all(check["name"] in page for check in old["checks"])
        get("zoe", f"/exercises/{old['exercise']}")
    assert "Evening class" in get("bo", "/classes").text
    assert all("CS 244" in client.get(then[link]).text for link in ("invitation", "join_link"))


def test_a_submission_that_was_waiting_keeps_its_key_and_gets_graded(settings, then):
    waiting = then["waiting"]
    with LiveServer(settings, "--workers", "1") as server, server.client(headers=waiting["headers"]) as client:
        for _ in range(300):
            if (reply := client.post("/api/submissions", json=waiting["body"])).status_code != 202:
                break
            time.sleep(0.2)
    assert (reply.json()["id"], reply.json()["status"]) == (waiting["id"], "passed")


def test_of_two_accounts_with_one_address_one_keeps_it_and_the_other_is_asked_for_a_new_one(get, then):
    asked = {who for who in then["people"] if "Choose a new address" in get(who, "/account").text}
    assert asked == {"stranger", "al by code", "visitor"}
    addresses = {who: get(who, "/account/export").json["users"][0]["email"] for who in then["people"]}
    assert len(set(addresses.values())) == len(addresses)
    assert all(addresses[who] == then["people"][who]["email"] for who in addresses.keys() - asked)


def test_the_upgraded_site_can_make_its_keys_for_an_lms(client):
    assert len(client.get("/lti/jwks").json["keys"]) == 2


def test_the_id_of_an_account_deleted_before_the_upgrade_is_not_used_again(archive, tmp_path):
    with closing(sqlite3.connect(shutil.copy(archive / "retrylab.db", tmp_path))) as old, old:
        old.execute("UPDATE sqlite_sequence SET seq = 500 WHERE name = 'users'")
    with create_base_app(Settings(data=tmp_path)).app_context():
        assert sign_up("new@example.test", "New", "a long password").id == 501
