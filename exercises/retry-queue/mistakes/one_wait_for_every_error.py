# check: backs_off_by_error_type
# message: ended (a 429)
import random
import time

import requests

MAX_ATTEMPTS = 5
BASE_WAIT = 10
BASE_WAITS = {429: BASE_WAIT, **dict.fromkeys((408, 500, 502, 503, 504), BASE_WAIT)}


def claim(db):
    """Take the task that has been due longest, in one step, so that no other worker can."""
    with db:
        return db.execute(
            """UPDATE tasks SET state = 'running', attempts = attempts + 1
               WHERE id = (SELECT id FROM tasks WHERE state = 'pending' AND run_at <= ? ORDER BY run_at LIMIT 1)
               RETURNING id, payload, attempts""",
            (time.time(),),
        ).fetchone()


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
    """Make one attempt at every task that is due."""
    while task := claim(db):
        task_id, payload, attempt = task
        record(db, task_id, attempt, *deliver(url, payload))
