# check: starts_afresh_on_every_call
# message: This was in call 2
import requests

items = []


def list_items(url):
    """Return the items of every page, in order."""
    with requests.Session() as session:
        while url is not None:
            response = session.get(url, timeout=5)
            response.raise_for_status()
            page = response.json()
            items.extend(page["items"])
            url = page["next"]
    return items
