# check: reads_past_an_empty_page
# message: 1 request for 2 pages
import requests


def list_items(url):
    """Return the items of every page, in order."""
    items = []
    with requests.Session() as session:
        while url is not None:
            response = session.get(url, timeout=5)
            response.raise_for_status()
            page = response.json()
            if not page["items"]:
                break
            items.extend(page["items"])
            url = page["next"]
    return items
