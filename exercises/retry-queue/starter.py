import time

import requests

MAX_ATTEMPTS = 5


def send(url, payload):
    return requests.post(url, data=payload.encode(), timeout=10, allow_redirects=False)


def work(db, url):
    """Make one attempt at every task that is due."""
    # This marks every task as done, even after an error. Also, a second worker would send them all again.
    for task_id, payload in db.execute("SELECT id, payload FROM tasks WHERE state = 'pending'").fetchall():
        send(url, payload)
        with db:
            db.execute("UPDATE tasks SET state = 'done', attempts = attempts + 1 WHERE id = ?", (task_id,))
