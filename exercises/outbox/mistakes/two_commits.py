# check: saves_an_order_with_its_message
# message: saved 1 order and 0 messages
import json
import uuid


def place_order(db, item):
    with db:
        order_id = db.execute("INSERT INTO orders (item) VALUES (?)", (item,)).lastrowid
    payload = json.dumps({"order": order_id, "item": item})
    with db:
        db.execute("INSERT INTO outbox (idempotency_key, payload) VALUES (?, ?)", (str(uuid.uuid4()), payload))
    return order_id


def relay(db, url):
    pass
