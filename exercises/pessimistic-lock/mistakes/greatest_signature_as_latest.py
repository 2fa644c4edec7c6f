# check: tills_take_turns
# message: asked for the signature of
import requests


def sign(url, number, order_id, previous):
    response = requests.post(url, json={"number": number, "order": order_id, "previous": previous}, timeout=2)
    response.raise_for_status()
    return response.json()["signature"]


def issue_invoice(db, url, order_id):
    """Give the order the next invoice, unless it has one. Return the invoice's number."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        # Look only now: the call that we waited for may have been for this very order.
        if known := db.execute("SELECT number FROM invoices WHERE order_id = ?", (order_id,)).fetchone():
            return known[0]
        last = db.execute("SELECT max(number), max(signature) FROM invoices").fetchone()
        number, previous = (last[0] + 1, last[1]) if last[0] else (1, "")
        signature = sign(url, number, order_id, previous)
        db.execute("INSERT INTO invoices VALUES (?, ?, ?)", (number, order_id, signature))
    return number
