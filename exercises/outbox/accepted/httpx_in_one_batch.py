import sqlite3
from contextlib import suppress

import httpx


def place_order(db, item):
    db.execute("BEGIN IMMEDIATE")
    try:
        [(order_id,)] = db.execute("INSERT INTO orders (item) VALUES (?) RETURNING id", (item,)).fetchall()
        db.execute(
            """INSERT INTO outbox (idempotency_key, payload)
               VALUES (hex(randomblob(16)), json_object('order', ?, 'item', ?))""",
            (order_id, item),
        )
    except Exception:
        db.rollback()
        raise
    db.commit()
    return order_id


def relay(db, url):
    # A crash before the DELETE only makes the next relay send these messages again, with the same keys.
    delivered = []
    with httpx.Client(timeout=10, headers={"Content-Type": "application/json"}) as client:
        for key, payload in db.execute("SELECT idempotency_key, payload FROM outbox ORDER BY id").fetchall():
            try:
                with client.stream("POST", url, content=payload, headers={"Idempotency-Key": key}) as response:
                    response.raise_for_status()
            except httpx.HTTPError:
                break
            delivered.append((key,))
    with suppress(sqlite3.OperationalError), db:
        db.executemany("DELETE FROM outbox WHERE idempotency_key = ?", delivered)
