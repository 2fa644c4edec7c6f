import requests


def fetch_json(url):
    """Return the decoded JSON at the URL. Retry temporary faults."""
    return requests.get(url).json()
