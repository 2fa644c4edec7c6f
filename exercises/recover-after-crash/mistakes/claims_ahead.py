# check: survives_a_kill_at_every_step
# message: Claim one task at a time
import hashlib
import time

import requests

MAX_ATTEMPTS = 3
LEASE = 60
RETRY_WAIT = 30


def key_for(task_id, payload):
    """The id is enough only because AUTOINCREMENT never reuses one. The digest gives a mended payload a new key."""
    return f"task-{task_id}-{hashlib.sha256(payload.encode()).hexdigest()[:16]}"


def deliver(url, task_id, payload):
    """Make one attempt. Return its error, or None."""
    headers = {"Idempotency-Key": key_for(task_id, payload)}
    try:
        response = requests.post(url, data=payload.encode(), headers=headers, timeout=30, allow_redirects=False)
    except requests.RequestException as error:
        return repr(error)
    return None if 200 <= response.status_code < 300 else f"HTTP {response.status_code}"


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


def recover(db):
    expired = db.execute("SELECT id, attempts FROM tasks WHERE state = 'running' AND lease_until <= ?", (time.time(),))
    for task_id, attempt in expired.fetchall():
        settle(db, task_id, attempt, "The lease ran out", wait=0)


def work(db, url):
    """Make one attempt at every task that is due, including those of dead workers."""
    recover(db)
    for task in list(iter(lambda: claim(db), None)):
        task_id, payload, attempt = task
        settle(db, task_id, attempt, deliver(url, task_id, payload), RETRY_WAIT)
