# Claims all due tasks in one statement, sends them at the same time with httpx, and records the outcomes together.
import asyncio
import ssl
import time

import httpx

BASES = {408: 10, 429: 60, 500: 10, 502: 10, 503: 10, 504: 10}


async def attempt(client, url, task_id, payload, n):
    try:
        status = (await client.post(url, content=payload)).status_code
        error, base = None if status // 100 == 2 else str(status), BASES.get(status)
    except (httpx.HTTPError, ssl.SSLError) as fault:  # The async client does not wrap every TLS error.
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
