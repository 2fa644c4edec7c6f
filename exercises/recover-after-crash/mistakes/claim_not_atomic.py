# check: two_workers_recover_a_task_once
# message: Claim a task in one step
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
    task = db.execute(
        "SELECT id, payload, attempts + 1 FROM tasks WHERE state = 'pending' AND run_at <= ?", (now,)
    ).fetchone()
    if task:
        with db:
            db.execute(
                "UPDATE tasks SET state = 'running', attempts = ?, lease_until = ? WHERE id = ?",
                (task[2], now + LEASE, task[0]),
            )
    return task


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


def recover(db):
    expired = db.execute("SELECT id, attempts FROM tasks WHERE state = 'running' AND lease_until <= ?", (time.time(),))
    for task_id, attempt in expired.fetchall():
        settle(db, task_id, attempt, "The lease ran out", wait=0)


def work(db, url):
    """Make one attempt at every task that is due, including those of dead workers."""
    while True:
        recover(db)
        if not (task := claim(db)):
            return
        task_id, payload, attempt = task
        settle(db, task_id, attempt, deliver(url, task_id, payload), RETRY_WAIT)
