# Claims all that is due in one statement, sends it all at once with httpx, and records the outcomes together.
import asyncio
import time

import httpx

BASES = {408: 10, 429: 60, 500: 10, 502: 10, 503: 10, 504: 10}


async def attempt(client, url, task_id, payload, n):
    try:
        status = (await client.post(url, content=payload)).status_code
        error, base = None if status // 100 == 2 else str(status), BASES.get(status)
    except httpx.HTTPError as fault:
        error, base = type(fault).__name__, 10
    state = "done" if not error else "pending" if base and n < 5 else "failed"
    return {"id": task_id, "n": n, "error": error, "state": state, "due": int(time.time()) + (base or 0) * 2 ** (n - 1)}


async def work(db, url):
    with db:
        tasks = db.execute(
            "UPDATE tasks SET state = 'running', attempts = attempts + 1 WHERE state = 'pending' AND run_at < ? "
            "RETURNING id, payload, attempts",
            (time.time(),),
        ).fetchall()
    async with httpx.AsyncClient(timeout=10) as client:
        outcomes = await asyncio.gather(*(attempt(client, url, *task) for task in tasks))
    with db:
        db.executemany("UPDATE tasks SET state = :state, run_at = :due WHERE id = :id", outcomes)
        db.executemany("INSERT INTO errors SELECT :id, :n, :error WHERE :error IS NOT NULL", outcomes)
