"""The right answers of lessons 11 to 13, and the recipes of the Go lessons, meet faults on real sockets."""

import asyncio
import inspect
import os
import re
import socket
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest
import requests

from graders.authoring.exercise import load_exercise
from graders.judge.go.installation import find_go, go_environment
from tests.graders.test_differential_network import live

COURSE = Path(__file__).parents[2]
NOT_SENT = ["dns_failure()", "bad_certificate()", "stall_handshake()"]
# After each redirect, the next answer would mislead a client that followed it.
SENT = [
    "corrupt_record()",
    "redirect('/', 307)",
    "[redirect('/', 302), reply(201, json={'signature': 'x'})]",
    "[redirect('/', 303), reply(409)]",
]


def right_answers(*exercises):
    folders = [COURSE / "exercises" / exercise for exercise in exercises]
    files = [file for folder in folders for file in [folder / "solution.py", *sorted(folder.glob("accepted/*.py"))]]
    return [str(file.relative_to(COURSE / "exercises")) for file in files]


def fences(path, language):
    return re.findall(rf"^```{language}.*?\n(.*?)^```", (COURSE / path).read_text(), re.MULTILINE | re.DOTALL)


@contextmanager
def database(exercise, rows):
    """The tables are those that the task shows."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(fences(f"exercises/{exercise}/task.md", "sql")[0] + rows)
        yield db


class Store(dict):
    def set(self, key, value, *, nx=False, ex=None):
        return self.setdefault(key, value) == value

    def delete(self, key):
        return self.pop(key, None) is not None

    def delete_if(self, key, value):
        return self.get(key) == value and self.delete(key)


@pytest.fixture
def play(monkeypatch):
    """Gives what a function of an answer returned or raised, and the requests that arrived. No name server is asked."""
    real = socket.getaddrinfo

    def resolve(host, port, family=0, type=0, proto=0, flags=0):
        return real(host, port, family, type, proto, flags | socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)

    def play(answer, name, fault, state, *arguments):
        source = (COURSE / "exercises" / answer).read_text()
        exec(re.sub(r"timeout=\d+", "timeout=0.1", source) if "stall" in fault else source, module := {})
        with live(fault) as (server, authority):
            monkeypatch.setenv("SSL_CERT_FILE", authority)
            monkeypatch.setenv("REQUESTS_CA_BUNDLE", authority)
            host = "missing.test" if "dns" in fault else "127.0.0.1"
            try:
                result = module[name](state, f"https://{host}:{server.port}/", *arguments)
                result = asyncio.run(result) if inspect.iscoroutine(result) else result
            except (OSError, httpx.HTTPError) as error:
                result = error
        arrived = [attempt for attempt in server.fake.attempts if attempt.method]
        assert [request.method for request in arrived] == ([] if fault in NOT_SENT else ["POST"])
        return result, arrived

    return play


@pytest.mark.parametrize("answer", right_answers("status-transition"))
def test_an_order_that_may_have_been_shipped_stays_shipping(play, answer):
    for fault in NOT_SENT + SENT:
        with database("status-transition", "INSERT INTO orders VALUES (7, 'paid');") as db:
            assert play(answer, "ship", fault, db, 7)[0] == "shipping", fault


@pytest.mark.parametrize("answer", right_answers("pessimistic-lock"))
def test_no_invoice_is_stored_without_the_answer_to_its_own_request(play, answer):
    for fault in NOT_SENT + SENT:
        with database("pessimistic-lock", "") as db:
            assert isinstance(play(answer, "issue_invoice", fault, db, 7)[0], requests.RequestException), fault
            assert db.execute("SELECT * FROM invoices").fetchall() == []


@pytest.mark.parametrize("answer", right_answers("one-time-token", "distributed-lock"))
def test_a_fault_is_raised_and_leaves_no_token_or_lock(play, answer):
    name, arguments = ("submit", ("ada", "t")) if "token" in answer else ("rebuild", ("tea",))
    for fault in NOT_SENT + SENT:
        store = Store({"form:t": "ada"} if name == "submit" else {})
        assert isinstance(play(answer, name, fault, store, *arguments)[0], Exception), fault
        assert not [key for key in store if key.startswith(("form:t", "lock:", "rebuilding:"))]


TASK = "INSERT INTO tasks (payload) VALUES ('tea');"
KEY = "INSERT INTO task_keys VALUES (1, 'stored');"


@pytest.mark.parametrize("answer", right_answers("retry-queue", "recover-after-crash"))
def test_a_worker_logs_the_fault_and_does_not_call_the_task_done(play, answer):
    exercise = answer.split("/")[0]
    has_keys = exercise == "recover-after-crash"
    for fault in NOT_SENT + SENT:
        with database(exercise, TASK + KEY * has_keys) as db:
            result, arrived = play(answer, "work", fault, db)
            assert result is None, fault
            ((state, attempt),) = db.execute("SELECT state, attempt FROM tasks JOIN errors ON task_id = id")
        assert (state, attempt) in [("pending", 1), ("failed", 1)], fault
        assert all(request.headers["Idempotency-Key"] == "stored" for request in arrived if has_keys)


@pytest.mark.parametrize(("fault", "state"), [("bad_certificate()", "failed"), ("dns_failure()", "pending")])
def test_the_queue_does_not_retry_a_permanent_fault(play, fault, state):
    with database("retry-queue", TASK) as db:
        play("retry-queue/solution.py", "work", fault, db)
        assert db.execute("SELECT state FROM tasks").fetchall() == [(state,)]


def test_a_worker_that_makes_its_own_keys_and_reads_whole_rows_is_right(grader):
    exercise = load_exercise(COURSE / "exercises" / "recover-after-crash")
    code = (exercise.folder / "solution.py").read_text()
    code, changed = re.subn(r'RETURNING .*"""', 'RETURNING *"""', code)
    row = "task_id, payload, _, attempt, _, _ = task; key = f'task-{task_id}'"
    assert changed
    assert grader.grade(exercise, code.replace("task_id, payload, attempt, key = task", row)).status == "passed"


GO_MAIN = """
func main() {
    // No name server is asked.
    net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
        return nil, errors.New("no resolver")
    }}
    if os.Args[2] == "stall_handshake()" {
        http.DefaultTransport.(*http.Transport).TLSHandshakeTimeout = 100 * time.Millisecond
    }
    _, err := get(context.Background(), os.Args[1])
    fmt.Print(err != nil && retryable(err))
}
"""
GO_IMPORTS = ("context", "errors", "fmt", "io", "net", "net/http", "os", "slices", "time")


@pytest.fixture(scope="module")
def go_recipe(tmp_path_factory):
    """The lesson's `get` and `retryable`, as an ordinary program."""
    blocks = fences("lessons/19-go-errors-and-retries.md", "go")
    get, retryable = (next(block for block in blocks if f"func {name}(" in block) for name in ("get", "retryable"))
    imports = "".join(f'import "{name}"\n' for name in GO_IMPORTS)
    folder = tmp_path_factory.mktemp("recipe")
    declarations = get[get.index("var client") : get.index("func main")]
    (folder / "main.go").write_text(f"package main\n{imports}{declarations}{retryable}{GO_MAIN}")
    subprocess.run([find_go().command, "build", "-o=recipe", "main.go"], cwd=folder, env=go_environment(), check=True)
    return folder / "recipe"


TEMPORARY = ["dns_failure()", "stall_handshake()", "corrupt_record()", "refuse()", "reset()", "hang_up()", "reply(503)"]
TEMPORARY += ["cut(reply(body='abcd'))"]
PERMANENT = [f"bad_certificate('{problem}')" for problem in ("expired", "self_signed", "wrong_host")]
PERMANENT += ["redirect('/')", "redirect('ftp://127.0.0.1/')", "reply(404)", "reply(501)"]


@pytest.mark.parametrize("fault", TEMPORARY + PERMANENT)
def test_the_go_recipe_retries_only_temporary_faults(go_recipe, fault):
    with live(fault) as (server, authority):
        host = "missing.test" if "dns" in fault else "127.0.0.1"
        command = [go_recipe, f"https://{host}:{server.port}/", fault]
        printed = subprocess.check_output(command, env=os.environ | {"SSL_CERT_FILE": authority}, text=True)
    assert printed == ("true" if fault in TEMPORARY else "false")


@pytest.mark.parametrize("lesson", ["16-go-making-requests", "17-go-timeouts-and-headers", "19-go-errors-and-retries"])
def test_a_go_recipe_that_posts_json_does_not_follow_a_redirect(grader, tmp_path, lesson):
    scenarios = tmp_path / "scenarios.py"
    scenarios.write_text("from graders import redirect\nserver = redirect('https://other.example.test/', 303)")
    posts = [block for block in fences(f"lessons/{lesson}.md", "go run") if "application/json" in block]
    assert posts
    for source in posts:
        verdict = grader.snippet(source, scenarios=scenarios, scenario="server", language="go")
        printed = "".join(each.text for each in verdict.history[0].prints)
        assert "303" in printed, printed
