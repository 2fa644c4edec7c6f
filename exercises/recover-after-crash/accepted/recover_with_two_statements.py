# Recovers with two statements when it starts. The end of the lease shows who owns a task. Uses httpx.
import time

import httpx

EXPIRED = "state = 'running' AND lease_until <= ?"
AFTER_FAILURE = "CASE WHEN attempts < 3 THEN 'pending' ELSE 'failed' END"


def sweep(db, now):
    with db:
        db.execute(f"INSERT INTO errors SELECT id, attempts, 'The lease ended' FROM tasks WHERE {EXPIRED}", (now,))
        db.execute(f"UPDATE tasks SET state = {AFTER_FAILURE} WHERE {EXPIRED}", (now,))


def claim(db, now):
    with db:
        return db.execute(
            """UPDATE tasks SET state = 'running', attempts = attempts + 1, lease_until = :now + 60
               WHERE id = (SELECT min(id) FROM tasks WHERE state = 'pending' AND run_at <= :now)
               RETURNING id, payload, lease_until, (SELECT key FROM task_keys WHERE task_id = tasks.id)""",
            {"now": now},
        ).fetchone()


def work(db, url):
    sweep(db, time.time())
    while task := claim(db, time.time()):
        task_id, payload, lease, key = task
        ours = "id = :id AND state = 'running' AND lease_until = :lease"
        values = {"id": task_id, "lease": lease}
        try:
            httpx.post(url, content=payload, headers={"Idempotency-Key": key}, timeout=30).raise_for_status()
        except httpx.HTTPError as error:
            values |= {"error": repr(error), "due": time.time() + 30}
            db.execute(f"INSERT INTO errors SELECT id, attempts, :error FROM tasks WHERE {ours}", values)
            db.execute(f"UPDATE tasks SET state = {AFTER_FAILURE}, run_at = :due WHERE {ours}", values)
        else:
            db.execute(f"UPDATE tasks SET state = 'done' WHERE {ours}", values)
        db.commit()
