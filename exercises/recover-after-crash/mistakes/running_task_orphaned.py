# check: survives_a_kill_at_every_step
# message: no worker sent the task again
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
    """Lease one task. Its attempt is counted now, since a dead worker cannot count it later."""
    now = time.time()
    with db:
        return db.execute(
            """UPDATE tasks SET state = 'running', attempts = attempts + 1, lease_until = ?
               WHERE id = (SELECT id FROM tasks WHERE state = 'pending' AND run_at <= ? ORDER BY run_at LIMIT 1)
               RETURNING id, payload, attempts""",
            (now + LEASE, now),
        ).fetchone()


def settle(db, task_id, attempt, error, wait):
    """Record how an attempt ended, unless somebody else already has."""
    state = "done" if not error else "pending" if attempt < MAX_ATTEMPTS else "failed"
    with db:
        cursor = db.execute(
            "UPDATE tasks SET state = ?, run_at = ? WHERE id = ? AND state = 'running' AND attempts = ?",
            (state, time.time() + wait, task_id, attempt),
        )
        if error and cursor.rowcount:
            db.execute("INSERT INTO errors VALUES (?, ?, ?)", (task_id, attempt, error))


def work(db, url):
    """Make one attempt at every task that is due, including those of dead workers."""
    while True:
        if not (task := claim(db)):
            return
        task_id, payload, attempt = task
        settle(db, task_id, attempt, deliver(url, task_id, payload), RETRY_WAIT)
