import requests


def place_order(url, item):
    """Order the item. Return "placed", "not sent" or "unknown"."""
    try:
        # After a redirect, a ConnectTimeout would not prove that the order was not sent.
        response = requests.post(url, json={"item": item}, timeout=(3, 10), allow_redirects=False)
    except requests.ConnectTimeout:
        return "not sent"
    except requests.ReadTimeout:
        return "unknown"
    response.raise_for_status()
    return "placed" if response.status_code == 201 else "unknown"
