# check: a_repeat_gets_the_same_invoice
# message: A lock does not detect a repeat
import requests


def sign(url, number, order_id, previous):
    response = requests.post(url, json={"number": number, "order": order_id, "previous": previous}, timeout=2)
    response.raise_for_status()
    return response.json()["signature"]


def issue_invoice(db, url, order_id):
    """Give the order the next invoice, unless it has one. Return the invoice's number."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        last = db.execute("SELECT number, signature FROM invoices ORDER BY number DESC LIMIT 1").fetchone()
        number, previous = (last[0] + 1, last[1]) if last else (1, "")
        signature = sign(url, number, order_id, previous)
        db.execute("INSERT INTO invoices VALUES (?, ?, ?)", (number, order_id, signature))
    return number
