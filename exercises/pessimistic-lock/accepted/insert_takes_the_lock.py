# Starts with a write, which takes the lock and the number together. The row is not committed until it is signed.
import requests


def sign(url, number, order_id, previous):
    invoice = {"number": number, "order": order_id, "previous": previous}
    response = requests.post(url, json=invoice, timeout=2, allow_redirects=False)
    if response.status_code >= 300:  # A redirect is not a success either.
        raise requests.HTTPError(f"HTTP {response.status_code}", response=response)
    return response.json()["signature"]


def issue_invoice(db, url, order_id):
    with db:
        claim = db.execute(
            """INSERT INTO invoices (order_id, signature)
               SELECT :order, '' WHERE NOT EXISTS (SELECT 1 FROM invoices WHERE order_id = :order)""",
            {"order": order_id},
        )
        (number,) = db.execute("SELECT number FROM invoices WHERE order_id = ?", (order_id,)).fetchone()
        if claim.rowcount:
            (previous,) = db.execute("SELECT signature FROM invoices WHERE number = ?", (number - 1,)).fetchone() or [
                ""
            ]
            signature = sign(url, number, order_id, previous)
            db.execute("UPDATE invoices SET signature = ? WHERE number = ?", (signature, number))
    return number
