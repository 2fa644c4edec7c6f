# check: raises_on_an_error_status
# message: After a 500, your code returned
import requests


def list_items(url):
    """Return the items of every page, in order."""
    items = []
    with requests.Session() as session:
        while url is not None:
            response = session.get(url, timeout=5)
            if not response.ok:
                break
            page = response.json()
            items.extend(page["items"])
            url = page["next"]
    return items
