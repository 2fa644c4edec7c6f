# check: an_unknown_outcome_stays_shipping
# message: was a 400
import requests


def status_of(db, order_id):
    return db.execute("SELECT status FROM orders WHERE id = ?", (order_id,)).fetchone()[0]


def move(db, order_id, old, new):
    """Whether this call changed the status. Of any number of rivals, only one does."""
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
        response = requests.post(url, json={"order": order_id}, timeout=10)
    except requests.RequestException:
        return "shipping"
    outcome = "shipped" if response.status_code == 201 else "paid" if 400 <= response.status_code < 500 else "shipping"
    move(db, order_id, "shipping", outcome)
    return outcome
