# check: overlapping_calls_lose_nothing
# message: Delete by key
import json
import uuid

import requests


def place_order(db, item):
    with db:
        order_id = db.execute("INSERT INTO orders (item) VALUES (?)", (item,)).lastrowid
        payload = json.dumps({"order": order_id, "item": item})
        db.execute("INSERT INTO outbox (idempotency_key, payload) VALUES (?, ?)", (str(uuid.uuid4()), payload))
    return order_id


def deliver(url, key, payload):
    headers = {"Idempotency-Key": key, "Content-Type": "application/json"}
    try:
        response = requests.post(url, data=payload.encode(), headers=headers, timeout=10, allow_redirects=False)
    except requests.RequestException:
        return False
    return 200 <= response.status_code < 300


def relay(db, url):
    while message := db.execute("SELECT id, idempotency_key, payload FROM outbox ORDER BY id LIMIT 1").fetchone():
        row_id, key, payload = message
        if not deliver(url, key, payload):
            return
        with db:
            db.execute("DELETE FROM outbox WHERE id = ?", (row_id,))
