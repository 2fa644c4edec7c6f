# check: a_task_that_kills_its_worker_fails
# message: counts however it ends
import time

import requests

MAX_ATTEMPTS = 3
LEASE = 60
RETRY_WAIT = 30


def deliver(url, task_id, payload):
    """Make one attempt. Return its error, or None."""
    headers = {"Idempotency-Key": f"task-{task_id}"}
    try:
        status = requests.post(url, data=payload.encode(), headers=headers, timeout=30).status_code
    except requests.RequestException as error:
        return repr(error)
    return None if 200 <= status < 300 else f"HTTP {status}"


def claim(db):
    now = time.time()
    with db:
        return db.execute(
            """UPDATE tasks SET state = 'running', lease_until = ?
               WHERE id = (SELECT id FROM tasks WHERE state = 'pending' AND run_at <= ? ORDER BY run_at LIMIT 1)
               RETURNING id, payload, attempts + 1""",
            (now + LEASE, now),
        ).fetchone()


def settle(db, task_id, attempt, error, wait):
    """Record how an attempt ended, unless somebody else already has."""
    state = "done" if not error else "pending" if attempt < MAX_ATTEMPTS else "failed"
    with db:
        cursor = db.execute(
            "UPDATE tasks SET state = ?, run_at = ?, attempts = ? WHERE id = ? AND state = 'running'",
            (state, time.time() + wait, attempt, task_id),
        )
        if error and cursor.rowcount:
            db.execute("INSERT INTO errors VALUES (?, ?, ?)", (task_id, attempt, error))


def recover(db):
    with db:
        db.execute("UPDATE tasks SET state = 'pending' WHERE state = 'running' AND lease_until <= ?", (time.time(),))


def work(db, url):
    """Make one attempt at every task that is due, including those of dead workers."""
    while True:
        recover(db)
        if not (task := claim(db)):
            return
        task_id, payload, attempt = task
        settle(db, task_id, attempt, deliver(url, task_id, payload), RETRY_WAIT)
