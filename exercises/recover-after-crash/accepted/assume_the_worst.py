# Needs no recovery step. Each claim logs an error and makes the task due again in 60 s, as if the worker had already
# crashed. A worker that does not crash corrects this afterwards.
import time

import requests

MAX_ATTEMPTS = 3
LEASE = 60
RETRY_WAIT = 30


def deliver(url, payload, key):
    """Make one attempt. Return its error, or None."""
    headers = {"Idempotency-Key": key}
    try:
        response = requests.post(url, data=payload.encode(), headers=headers, timeout=30, allow_redirects=False)
    except requests.RequestException as error:
        return repr(error)
    return None if 200 <= response.status_code < 300 else f"HTTP {response.status_code}"


def claim(db):
    now = time.time()
    with db:
        db.execute("BEGIN IMMEDIATE")
        db.execute(
            "UPDATE tasks SET state = 'failed' WHERE state = 'pending' AND run_at <= ? AND attempts >= ?",
            (now, MAX_ATTEMPTS),
        )
        task = db.execute(
            "SELECT id, payload, attempts + 1, key FROM tasks JOIN task_keys ON task_id = id "
            "WHERE state = 'pending' AND run_at <= ?",
            (now,),
        ).fetchone()
        if task:
            task_id, _, attempt, _ = task
            db.execute("UPDATE tasks SET attempts = ?, run_at = ? WHERE id = ?", (attempt, now + LEASE, task_id))
            db.execute("INSERT INTO errors VALUES (?, ?, 'No outcome was recorded')", (task_id, attempt))
    return task


def work(db, url):
    while task := claim(db):
        task_id, payload, attempt, key = task
        error = deliver(url, payload, key)
        state = "done" if not error else "pending" if attempt < MAX_ATTEMPTS else "failed"
        with db:
            ours = db.execute(
                "UPDATE tasks SET state = ?, run_at = ? WHERE id = ? AND state = 'pending' AND attempts = ?",
                (state, time.time() + RETRY_WAIT, task_id, attempt),
            ).rowcount
            if ours and error:
                db.execute("UPDATE errors SET error = ? WHERE task_id = ? AND attempt = ?", (error, task_id, attempt))
            elif ours:
                db.execute("DELETE FROM errors WHERE task_id = ? AND attempt = ?", (task_id, attempt))
