# check: gives_each_message_a_random_key
# message: An earlier message had the key
import json


def place_order(db, item):
    with db:
        order_id = db.execute("INSERT INTO orders (item) VALUES (?)", (item,)).lastrowid
        payload = json.dumps({"order": order_id, "item": item})
        db.execute(
            "INSERT INTO outbox (idempotency_key, payload) VALUES (?, ?)", (f"order-placed-no-{order_id}", payload)
        )
    return order_id


def relay(db, url):
    pass
