# check: two_workers_respect_a_backoff
# message: out of date
import random
import time

import requests

MAX_ATTEMPTS = 5
BASE_WAIT = 10
BASE_WAITS = {429: 60, **dict.fromkeys((408, 500, 502, 503, 504), BASE_WAIT)}


def deliver(url, payload):
    """The error, if any, and the base wait, if a retry could help."""
    try:
        status = requests.post(url, data=payload.encode(), timeout=10).status_code
    except requests.RequestException as error:
        return repr(error), BASE_WAIT
    return (None, None) if 200 <= status < 300 else (f"HTTP {status}", BASE_WAITS.get(status))


def record(db, task_id, attempt, error, base_wait):
    state, run_at = "failed" if error else "done", time.time()
    if base_wait and attempt < MAX_ATTEMPTS:
        state = "pending"
        run_at += base_wait * 2 ** (attempt - 1) * random.uniform(1, 1.5)
    with db:
        db.execute("UPDATE tasks SET state = ?, run_at = ? WHERE id = ?", (state, run_at, task_id))
        if error:
            db.execute("INSERT INTO errors VALUES (?, ?, ?)", (task_id, attempt, error))


def work(db, url):
    due = db.execute("SELECT id, payload, attempts FROM tasks WHERE state = 'pending' AND run_at <= ?", (time.time(),))
    for task_id, payload, made in due.fetchall():
        with db:
            claim = db.execute(
                "UPDATE tasks SET state = 'running', attempts = ? WHERE id = ? AND state = 'pending'",
                (made + 1, task_id),
            )
        if claim.rowcount == 1:
            record(db, task_id, made + 1, *deliver(url, payload))
