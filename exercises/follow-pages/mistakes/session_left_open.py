# check: closes_what_it_opens
# message: left 1 connection open
import requests

session = requests.Session()


def list_items(url):
    """Return the items of every page, in order."""
    items = []
    while url is not None:
        response = session.get(url, timeout=5)
        response.raise_for_status()
        page = response.json()
        items.extend(page["items"])
        url = page["next"]
    return items
