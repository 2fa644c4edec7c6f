# Claims after BEGIN IMMEDIATE, counts the attempt with its outcome, and uses httpx with no jitter.
import time

import httpx


def claim(db):
    with db:
        db.execute("BEGIN IMMEDIATE")
        task = db.execute(
            "SELECT id, payload, attempts + 1 FROM tasks WHERE state = 'pending' AND run_at <= ?", (time.time(),)
        ).fetchone()
        if task:
            db.execute("UPDATE tasks SET state = 'running' WHERE id = ?", (task[0],))
    return task


def base_wait(error):
    if isinstance(error, httpx.TransportError):
        return 10
    return {408: 10, 429: 60, 500: 10, 502: 10, 503: 10, 504: 10}.get(error.response.status_code)


def work(db, url):
    with httpx.Client(timeout=10) as client:
        while task := claim(db):
            task_id, payload, attempt = task
            state, wait = "done", 0
            try:
                client.post(url, content=payload).raise_for_status()
            except (httpx.TransportError, httpx.HTTPStatusError) as error:
                db.execute("INSERT INTO errors VALUES (?, ?, ?)", (task_id, attempt, repr(error)))
                wait = (base_wait(error) or 0) * 2 ** (attempt - 1)
                state = "pending" if wait and attempt < 5 else "failed"
            db.execute(
                "UPDATE tasks SET state = ?, attempts = ?, run_at = ? WHERE id = ?",
                (state, attempt, time.time() + wait, task_id),
            )
            db.commit()
