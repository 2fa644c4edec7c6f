import time

import requests

MAX_ATTEMPTS = 3
LEASE = 60
RETRY_WAIT = 30


def deliver(url, payload):
    """Make one attempt. Return its error, or None."""
    try:
        status = requests.post(url, data=payload.encode(), timeout=30, allow_redirects=False).status_code
    except requests.RequestException as error:
        return repr(error)
    return None if 200 <= status < 300 else f"HTTP {status}"


def work(db, url):
    """Make one attempt at every task that is due, including the tasks of crashed workers."""
    # This sends no key, and is right only for one worker that never crashes. Copy your claim from the last
    # exercise. Then ask for every line: what happens if the process is killed here?
    due = db.execute(
        "SELECT id, payload, attempts + 1 FROM tasks WHERE state = 'pending' AND run_at <= ?", (time.time(),)
    )
    for task_id, payload, attempt in due.fetchall():
        error = deliver(url, payload)
        state = "done" if not error else "pending" if attempt < MAX_ATTEMPTS else "failed"
        with db:
            db.execute(
                "UPDATE tasks SET state = ?, attempts = ?, run_at = ? WHERE id = ?",
                (state, attempt, time.time() + RETRY_WAIT, task_id),
            )
            if error:
                db.execute("INSERT INTO errors VALUES (?, ?, ?)", (task_id, attempt, error))
