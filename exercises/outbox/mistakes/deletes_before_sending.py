# check: keeps_a_message_after_a_failure
# message: Delete a message only after its own 2xx
import requests


def place_order(db, item):
    pass


def relay(db, url):
    for key, payload in db.execute("SELECT idempotency_key, payload FROM outbox ORDER BY id").fetchall():
        with db:
            db.execute("DELETE FROM outbox WHERE idempotency_key = ?", (key,))
        headers = {"Idempotency-Key": key, "Content-Type": "application/json"}
        requests.post(url, data=payload, headers=headers, timeout=10, allow_redirects=False)
