"""A course whose checks call for every kind of picture, and answers that pass and fail them."""

LESSON = """\
# Trying again

Networks fail.

## Respect the server

A server that sends Retry-After knows when it will be ready.

[Fetch](../exercises/fetch/task.md)

[Race](../exercises/race/task.md)
"""

TASK = """\
# Fetch

Return the decoded JSON, retrying as needed.

## Hints

- SECRET-HINT
"""

CHECKS = '''\
from graders import check, reply, reset, rules, silence

OK = reply(200, json={"stock": 3})


@check(server=[OK])
def returns_the_json(run):
    assert run.result == {"stock": 3}, "Return the decoded body."


@check(server=[reply(429, headers={"Retry-After": 7}), reset(), silence(), OK], marks={"deadline": 25},
       see="trying-again#respect-the-server")
def obeys_retry_after(run):
    """Waits as long as Retry-After asks"""
    if run.waits and run.waits[0] < 7:
        rules.fail(f"Attempt 2 came {run.waits[0]:g} s after a 429 that asked for 7 s.", run.attempts[1])
    assert run.result == {"stock": 3}, "Keep trying."


@check(server=[reply(503)] * 3 + [OK], clients=12)
def spreads_a_crowd(run):
    assert len({tuple(client.waits) for client in run.clients}) > 6, "The clients retried in step."


@check(server=[reply(429, body="SECRET-SCENARIO", headers={"Retry-After": 11}), OK], hidden=True)
def obeys_another_wait(run):
    assert run.waits and run.waits[0] >= 11, "Read the header."
'''

RIGHT = """\
import random
import time

import requests


def fetch(url):  # SECRET-SOLUTION
    for attempt in range(5):
        try:
            response = requests.get(url, timeout=5)
            if response.ok:
                return response.json()
            least = int(response.headers.get("Retry-After", 0))
        except requests.RequestException:
            least = 0
        time.sleep(least + random.uniform(0, 2**attempt))
"""

HASTY = """\
import time

import requests


def fetch(url):
    for attempt in range(5):
        try:
            response = requests.get(url, timeout=5)
            print("got", response)
            if response.ok:
                return response.json()
        except requests.RequestException:
            pass
        time.sleep(0.4 * 2**attempt)
"""
HASTY_REQUEST_LINE = 9

RACE_CHECKS = """\
from graders import DB, call, check, together

SCHEMA = "CREATE TABLE orders (key TEXT)"


@check(database=SCHEMA, calls=together(call(DB, "k"), call(DB, "k")))
def stores_a_duplicate_once(run):
    assert len(run.tables["orders"]) == 1, "One order was stored twice."
"""

RACY = """\
def place(db, key):
    if not db.execute("SELECT 1 FROM orders WHERE key = ?", [key]).fetchone():
        db.execute("INSERT INTO orders VALUES (?)", [key])
        db.commit()
    return "placed"
"""

FILES = {
    "lessons/01-trying-again.md": LESSON,
    "exercises/fetch/task.md": TASK,
    "exercises/fetch/starter.py": "def fetch(url):\n    pass\n",
    "exercises/fetch/solution.py": RIGHT,
    "exercises/fetch/checks.py": CHECKS,
    "exercises/race/task.md": "# Race\n\nStore each order once.\n",
    "exercises/race/starter.py": "def place(db, key):\n    pass\n",
    "exercises/race/solution.py": "def place(db, key):\n    pass\n",
    "exercises/race/checks.py": RACE_CHECKS,
}


def write_course(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
