"""Makes site.tar.xz with the released code. See "What earlier versions made" in docs/development.md.

The archive holds one site three times (a SQLite database, a PostgreSQL dump and a backup), and in site.json the
site's secrets and what the release showed to each user.
"""

# ruff: noqa: I001
# The imports name the modules of the release.
import json
import re
import shutil
import subprocess
import tarfile
import tempfile
import time
import uuid
from pathlib import Path

from course_app.app import create_app
from course_app.course.loading import load_course
from course_app.settings import BUNDLED_COURSE, Settings
from tests.fixtures.server import LiveServer, post_form
from tests.fixtures.services import Postgres, find_program
from tests.fixtures.site import RETRYLAB, environment_for

CLASS = "CS 244"
ROSTER = 'Name,Email\n"Núñez, Zoë",zoe@example.test\nAl Ng,al@example.test\nNever Came,never@example.test\n'
# What Zoë submits: a kind of verdict, and the answer that gets it.
ANSWERS = {
    "failed retry check": "resilient-fetch/mistakes/transport_error_missed.py",
    "crowd": "resilient-fetch/mistakes/jitter_lost.py",
    "pass": "resilient-fetch/solution.py",
    "race": "pessimistic-lock/mistakes/no_lock.py",
    "race with a set-up lane": "unique-index/mistakes/check_then_insert.py",
    "crash": "recover-after-crash/mistakes/running_task_orphaned.py",
    "failed hidden check": "recover-after-crash/mistakes/payload_as_key.py",
    "store": "distributed-lock/mistakes/releases_any_lock.py",
    "effects": "idempotent-payment/mistakes/key_per_attempt.py",
}
FAILING_CHECK = "\n\n@check()\ndef added_later(run):\n    assert run is None, 'This check came later.'\n"
BROKEN_CHECK = "\n\n@check()\ndef is_broken(run):\n    assert run.no_such_field, 'Nobody reads this.'\n"


class Site:
    def __init__(self, server):
        self.server, self.exercises = server, server.settings.course / "exercises"
        self.people, self.browsers = {}, {}

    def command(self, *arguments, **environment):
        environment = environment_for(self.server.settings) | environment
        return subprocess.check_output([*RETRYLAB, *map(str, arguments)], env=environment, text=True)

    def register(self, key, email, name, path):
        """Fills in the form at `path`, which makes an account or sets its password."""
        browser, password = self.server.client(), f"the password of {key}"
        assert post_form(browser, path, {"email": email, "name": name, "password": password}).status_code == 302
        page = post_form(browser, "/account/tokens", {"label": f"Laptop of {key}"}).text
        token = re.search(r"\b[0-9a-f]{40}\b", page)[0]
        user_id = browser.get("/api/login").json()["user"]
        self.people[key] = {"id": user_id, "email": email, "name": name, "password": password, "token": token}
        self.browsers[key] = browser

    def add_user(self, key, email, name, *options):
        self.register(key, email, name, path_of(self.command("user", "add", email, "--name", name, *options)))

    def api(self, key, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.people[key]['token']}", "Idempotency-Key": uuid.uuid4().hex}
        reply = self.browsers[key].request(method, path, json=body, headers=headers).raise_for_status()
        return reply.json() if reply.content else None

    def submit(self, key, answer, code=None):
        body = {"exercise": answer.partition("/")[0], "code": code or (self.exercises / answer).read_text()}
        shown = self.api(key, "POST", "/api/submissions", body)
        while shown["status"] in ("queued", "running"):
            time.sleep(0.2)
            shown = self.api(key, "GET", f"/api/submissions/{shown['id']}")
        return shown["id"]

    def add_check(self, exercise, source):
        with (self.exercises / exercise / "checks.py").open("a") as checks:
            checks.write(source)
        self.server.restart()


def path_of(link):
    return re.search(r"http://[^/]+(/[\w/-]+)", link)[1]


def enrol(site):
    """Three addresses have two accounts each, which only their passwords tell apart."""
    site.add_user("grace", "grace@example.test", "Grace", "--instructor")
    join_link = path_of(site.command("class", "add", CLASS, "--time-zone", "America/New_York"))
    other_link = path_of(site.command("class", "add", "Evening class"))
    (roster := site.server.folder / "roster.csv").write_text(ROSTER)
    rows = site.command("roster", "import", CLASS, roster).splitlines()[1:]
    invitations = {re.search(r"(\w+)@", row)[1]: path_of(row) for row in rows}
    site.register("stranger", "zoe@example.test", "Not Zoë", "/sign-up")
    site.register("zoe", "zoe@example.test", "Zoë Núñez", invitations["zoe"])
    site.register("al by code", "al@example.test", "Al", join_link)
    site.register("al", "al@example.test", "Al Ng", invitations["al"])
    site.register("bo", "bo@example.test", "重试", join_link)
    site.register("visitor", "ada@example.test", "Ada", "/sign-up")
    site.add_user("ada", "ada@example.test", "Ada Lovelace", "--instructor")
    site.command("class", "share", CLASS, "ada@example.test")
    post_form(site.browsers["bo"], other_link, {})
    site.command("class", "assign", CLASS, "Week 1", "resilient-fetch", "first-request", "--due", "2020-03-01 20:00")
    site.command("class", "assign", CLASS, "Week 2", "decode-json", "pessimistic-lock", "--due", "2099-11-06")
    site.command("class", "extend", CLASS, "Week 1", "zoe@example.test", "--until", "2098-05-17 18:30")
    return {"invitation": invitations["never"], "join_link": join_link}


def work(site):
    kinds = {kind: site.submit("zoe", answer) for kind, answer in ANSWERS.items()}
    kinds["syntax error"] = site.submit("zoe", "backoff", "def wait(:\n")
    prints = (site.exercises / "first-request/solution.py").read_text() + "\nprint('Núñez <b> 重试')\n"
    kinds["prints"] = site.submit("zoe", "first-request", prints)
    for key in ("stranger", "al by code", "bo", "visitor"):
        site.submit(key, "first-request/solution.py")
    for key in site.people:
        site.api(key, "PUT", "/api/drafts/jitter", {"code": f"# The draft of {key}: 重试\0\n", "version": 0})
    site.api("zoe", "POST", "/api/drafts/jitter/snapshots", {"code": "# Before the reset\n", "reason": "reset"})
    lesson = next(iter(load_course(BUNDLED_COURSE).lessons.values()))
    quiz = next(quiz for quiz in lesson.quizzes.values() if quiz.kind == "one")
    choices = [number for number, choice in enumerate(quiz.choices) if choice.right]
    site.api("zoe", "POST", f"/api/lessons/{lesson.id}/quizzes/{quiz.id}", {"choices": choices})

    # The regrade takes Bo's pass away in this class. The evening class keeps it.
    kinds["regraded"] = site.submit("zoe", "decode-json/solution.py")
    site.submit("bo", "decode-json/solution.py")
    site.add_check("decode-json", FAILING_CHECK)
    site.command("class", "regrade", CLASS, "decode-json", "--apply")
    site.add_check("send-headers", BROKEN_CHECK)
    kinds["error"] = site.submit("zoe", "send-headers/solution.py")
    return kinds


def note_what_is_shown(site):
    for key, person in site.people.items():
        listed = site.api(key, "GET", "/api/submissions")["submissions"]
        person["submissions"] = [site.api(key, "GET", f"/api/submissions/{each['id']}") for each in listed]
        person["progress"] = site.api(key, "GET", "/api/progress")
        person["draft"] = site.api(key, "GET", "/api/drafts/jitter")
        person["snapshots"] = site.api(key, "GET", "/api/drafts/jitter/snapshots")
        person["export"] = site.api(key, "GET", "/account/export")
    return {number: site.browsers["grace"].get(f"/classes/{number}/gradebook.csv").text for number in (1, 2)}


def leave_one_waiting(site):
    """An app with no workers stores the submission and grades nothing."""
    app, token = create_app(site.server.settings), site.command("user", "token", "grace@example.test").strip()
    body = {"exercise": "backoff", "code": (site.exercises / "backoff/solution.py").read_text()}
    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": "left-waiting"}
    waiting = app.test_client().post("/api/submissions", json=body, headers=headers).json
    app.extensions["engine"].dispose()
    return {"id": waiting["id"], "body": body, "headers": headers}


def dump_from_postgres(site, backup):
    with Postgres() as postgres:
        url = postgres.new_database()
        site.command("restore", backup, RETRYLAB_DATABASE_URL=url)
        dump = subprocess.check_output([find_program("pg_dump"), "--inserts", "--no-owner", url], text=True)
    return re.sub(r"(?m)^(--|\\|SET ).*\n", "", dump)  # These lines tie the dump to psql and to one version.


def main(folder):
    for part in ("lessons", "exercises"):
        shutil.copytree(BUNDLED_COURSE / part, folder / "course" / part, copy_function=shutil.copyfile)
    with LiveServer(Settings(data=folder, course=folder / "course"), "--workers", "1") as server:
        site = Site(server)
        facts = enrol(site) | {"kinds": work(site), "gradebooks": note_what_is_shown(site), "people": site.people}
    facts["waiting"] = leave_one_waiting(site)
    site.command("backup", folder / "backup.db")
    (folder / "postgresql.sql").write_text(dump_from_postgres(site, folder / "backup.db"))
    (folder / "site.json").write_text(json.dumps(facts))
    with tarfile.open(Path(__file__).with_name("site.tar.xz"), "w:xz") as archive:
        for name in ("retrylab.db", "backup.db", "postgresql.sql", "site.json"):
            archive.add(folder / name, name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
