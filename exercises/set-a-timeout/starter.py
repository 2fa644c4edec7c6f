import requests


def place_order(url, item):
    """Order the item. Return "placed", "not sent" or "unknown"."""
    # Add a timeout, and handle its two kinds: connect and read.
    response = requests.post(url, json={"item": item})
    response.raise_for_status()
    return "placed"
