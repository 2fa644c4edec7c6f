import json
import sqlite3
import uuid
from contextlib import suppress

import requests


def place_order(db, item):
    """Save an order and its message, and return the order's id."""
    with db:
        order_id = db.execute("INSERT INTO orders (item) VALUES (?)", (item,)).lastrowid
        payload = json.dumps({"order": order_id, "item": item})
        db.execute("INSERT INTO outbox (idempotency_key, payload) VALUES (?, ?)", (str(uuid.uuid4()), payload))
    return order_id


def deliver(url, key, payload):
    """Return whether the warehouse confirmed the message."""
    headers = {"Idempotency-Key": key, "Content-Type": "application/json"}
    try:
        response = requests.post(url, data=payload.encode(), headers=headers, timeout=10, allow_redirects=False)
    except requests.RequestException:
        return False
    return 200 <= response.status_code < 300


def relay(db, url):
    """Send the messages in the outbox, oldest first, and stop at the first failure."""
    # If the database stays locked, the row stays too. The next call sends it again, with the same key.
    with suppress(sqlite3.OperationalError):
        while message := db.execute("SELECT idempotency_key, payload FROM outbox ORDER BY id LIMIT 1").fetchone():
            key, payload = message
            if not deliver(url, key, payload):
                return
            # By now the row's id may belong to a new message. Its key cannot.
            with db:
                db.execute("DELETE FROM outbox WHERE idempotency_key = ?", (key,))
