# check: gives_up_on_a_silent_server
# message: had already placed the order
import requests


def place_order(url, item):
    """Order the item. Return "placed", "not sent" or "unknown"."""
    try:
        response = requests.post(url, json={"item": item}, timeout=(3, 10))
    except requests.Timeout:
        return "not sent"
    response.raise_for_status()
    return "placed"
