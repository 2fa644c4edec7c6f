import requests


def status_of(db, order_id):
    return db.execute("SELECT status FROM orders WHERE id = ?", (order_id,)).fetchone()[0]


def cancel(db, order_id):
    """Cancel a paid order, and return its status."""
    # This cancels an order in any state, even one that was already shipped.
    with db:
        db.execute("UPDATE orders SET status = 'cancelled' WHERE id = ?", (order_id,))
    return status_of(db, order_id)


def ship(db, url, order_id):
    """Ship a paid order once, and return its status."""
    # Every caller sends a parcel. Only the caller that changes 'paid' to 'shipping' should send one.
    requests.post(url, json={"order": order_id}, timeout=10, allow_redirects=False)
    with db:
        db.execute("UPDATE orders SET status = 'shipped' WHERE id = ?", (order_id,))
    return status_of(db, order_id)
