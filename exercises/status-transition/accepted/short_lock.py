# Reads and changes the status while it holds the write lock, and releases the lock before the request. Uses httpx.
import httpx


def leave_paid(db, order_id, new):
    """Give a paid order a new status. Return the status that the order had before."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        (old,) = db.execute("SELECT status FROM orders WHERE id = ?", (order_id,)).fetchone()
        if old == "paid":
            db.execute("UPDATE orders SET status = ? WHERE id = ?", (new, order_id))
    return old


def cancel(db, order_id):
    old = leave_paid(db, order_id, "cancelled")
    return "cancelled" if old == "paid" else old


def ship(db, url, order_id):
    if (old := leave_paid(db, order_id, "shipping")) != "paid":
        return old
    try:
        code = httpx.post(url, json={"order": order_id}, timeout=10).status_code
    except httpx.HTTPError:
        code = None
    if code not in (201, 409):
        return "shipping"
    status = "shipped" if code == 201 else "paid"
    with db:
        db.execute("UPDATE orders SET status = ? WHERE id = ?", (status, order_id))
    return status
