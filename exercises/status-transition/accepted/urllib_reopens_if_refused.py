# Uses urllib, and makes the order 'paid' again if the connection was refused.
import http.client
import json
import urllib.error
import urllib.request


class NoRedirects(urllib.request.HTTPRedirectHandler):
    """After a redirect, a refused connection would not mean that the first request was never sent."""

    def redirect_request(self, *details):
        return None


def swap(db, order_id, old, new):
    """Return the status before this call, and the status after it."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        (found,) = db.execute("SELECT status FROM orders WHERE id = ?", [order_id]).fetchone()
        left = new if found == old else found
        db.execute("UPDATE orders SET status = ? WHERE id = ?", [left, order_id])
    return found, left


def ask_warehouse(url, order_id):
    request = urllib.request.Request(
        url, json.dumps({"order": order_id}).encode(), {"Content-Type": "application/json"}
    )
    try:
        with urllib.request.build_opener(NoRedirects).open(request, timeout=10) as response:
            return "shipped" if response.status == 201 else "shipping"
    except urllib.error.HTTPError as error:
        return "paid" if error.code == 409 else "shipping"
    except urllib.error.URLError as error:
        return "paid" if isinstance(error.reason, ConnectionRefusedError) else "shipping"
    except (OSError, http.client.HTTPException):
        return "shipping"


def cancel(db, order_id):
    return swap(db, order_id, "paid", "cancelled")[1]


def ship(db, url, order_id):
    found, _ = swap(db, order_id, "paid", "shipping")
    return swap(db, order_id, "shipping", ask_warehouse(url, order_id))[1] if found == "paid" else found
