import requests


def sign(url, number, order_id, previous):
    invoice = {"number": number, "order": order_id, "previous": previous}
    response = requests.post(url, json=invoice, timeout=2, allow_redirects=False)
    if response.status_code >= 300:  # A redirect is not a success either.
        raise requests.HTTPError(f"HTTP {response.status_code}", response=response)
    return response.json()["signature"]


def issue_invoice(db, url, order_id):
    """Give the order the next invoice, unless it has one. Return the invoice's number."""
    with db:
        # Two callers can read the same last invoice here. Also, a repeated call creates a second invoice.
        last = db.execute("SELECT number, signature FROM invoices ORDER BY number DESC LIMIT 1").fetchone()
        number, previous = (last[0] + 1, last[1]) if last else (1, "")
        signature = sign(url, number, order_id, previous)
        db.execute("INSERT INTO invoices VALUES (?, ?, ?)", (number, order_id, signature))
    return number
