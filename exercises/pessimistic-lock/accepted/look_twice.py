# Answers a repeat without waiting for the lock, and looks again once it has the lock.
import requests


def sign(url, number, order_id, previous):
    invoice = {"number": number, "order": order_id, "previous": previous}
    response = requests.post(url, json=invoice, timeout=2, allow_redirects=False)
    if response.status_code >= 300:  # A redirect is not a success either.
        raise requests.HTTPError(f"HTTP {response.status_code}", response=response)
    return response.json()["signature"]


def invoice_of(db, order_id):
    return db.execute("SELECT max(number) FROM invoices WHERE order_id = ?", (order_id,)).fetchone()[0]


def issue_invoice(db, url, order_id):
    if number := invoice_of(db, order_id):
        return number
    db.execute("BEGIN IMMEDIATE")
    try:
        if number := invoice_of(db, order_id):
            return number
        last = db.execute("SELECT number, signature FROM invoices ORDER BY number DESC LIMIT 1").fetchone()
        number, previous = (last[0] + 1, last[1]) if last else (1, "")
        signature = sign(url, number, order_id, previous)
        db.execute("INSERT INTO invoices VALUES (?, ?, ?)", (number, order_id, signature))
        db.commit()
        return number
    finally:
        db.rollback()
