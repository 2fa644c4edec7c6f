import json
import uuid

import requests


def place_order(db, item):
    """Save an order and its message, and return the order's id."""
    with db:
        cursor = db.execute("INSERT INTO orders (item) VALUES (?)", (item,))
        # The warehouse never hears about this order. Add its message to the outbox here, in the same transaction.
    return cursor.lastrowid


def relay(db, url):
    """Send the messages in the outbox, oldest first, and stop at the first failure."""
