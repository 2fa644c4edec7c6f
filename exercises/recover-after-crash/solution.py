import time

import requests

MAX_ATTEMPTS = 3
LEASE = 60
RETRY_WAIT = 30


def deliver(url, payload, key):
    """Make one attempt. Return its error, or None."""
    # The key is random and stored with the task. An id could repeat, for example after a backup is restored.
    headers = {"Idempotency-Key": key}
    try:
        response = requests.post(url, data=payload.encode(), headers=headers, timeout=30, allow_redirects=False)
    except requests.RequestException as error:
        return repr(error)
    return None if 200 <= response.status_code < 300 else f"HTTP {response.status_code}"


def claim(db):
    """Claim one task, with a lease. Count the attempt now, because a crashed worker cannot count it later."""
    now = time.time()
    with db:
        return db.execute(
            """UPDATE tasks SET state = 'running', attempts = attempts + 1, lease_until = ?
               WHERE id = (SELECT id FROM tasks WHERE state = 'pending' AND run_at <= ? ORDER BY run_at LIMIT 1)
               RETURNING id, payload, attempts, (SELECT key FROM task_keys WHERE task_id = tasks.id)""",
            (now + LEASE, now),
        ).fetchone()


def settle(db, task_id, attempt, error, wait):
    """Record how an attempt ended, unless another worker has already done so."""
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
        settle(db, task_id, attempt, "The lease ended", wait=0)


def work(db, url):
    """Make one attempt at every task that is due, including the tasks of crashed workers."""
    while True:
        recover(db)
        if not (task := claim(db)):
            return
        task_id, payload, attempt, key = task
        settle(db, task_id, attempt, deliver(url, payload, key), RETRY_WAIT)
