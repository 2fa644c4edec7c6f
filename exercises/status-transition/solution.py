import requests


def status_of(db, order_id):
    return db.execute("SELECT status FROM orders WHERE id = ?", (order_id,)).fetchone()[0]


def move(db, order_id, old, new):
    """Return whether this call changed the status. If several callers try, only one succeeds."""
    with db:
        cursor = db.execute("UPDATE orders SET status = ? WHERE id = ? AND status = ?", (new, order_id, old))
    return cursor.rowcount == 1


def cancel(db, order_id):
    """Cancel a paid order, and return its status."""
    move(db, order_id, "paid", "cancelled")
    return status_of(db, order_id)


def ship(db, url, order_id):
    """Ship a paid order once, and return its status."""
    if not move(db, order_id, "paid", "shipping"):
        return status_of(db, order_id)
    try:
        # After a redirect, the status would be the answer to a different request.
        response = requests.post(url, json={"order": order_id}, timeout=10, allow_redirects=False)
    except requests.RequestException:
        return "shipping"
    outcome = {201: "shipped", 409: "paid"}.get(response.status_code, "shipping")
    move(db, order_id, "shipping", outcome)
    return outcome
