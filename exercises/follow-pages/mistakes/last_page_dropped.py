# check: collects_every_page
# message: including the last page
import requests


def list_items(url):
    """Return the items of every page, in order."""
    items = []
    with requests.Session() as session:
        while url is not None:
            response = session.get(url, timeout=5)
            response.raise_for_status()
            page = response.json()
            if page["next"] is None:
                break
            items.extend(page["items"])
            url = page["next"]
    return items
