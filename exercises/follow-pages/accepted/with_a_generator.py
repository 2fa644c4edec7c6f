# This answer uses httpx. A generator fetches the pages, and a separate function collects their items.
import httpx


def pages(client, url):
    while url is not None:
        page = client.get(url).raise_for_status().json()
        yield page
        url = page["next"]


def list_items(url):
    with httpx.Client(timeout=5) as client:
        return [item for page in pages(client, url) for item in page["items"]]
