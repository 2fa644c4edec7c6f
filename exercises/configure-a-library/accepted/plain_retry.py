# This is the shortest answer. It is enough while Retry-After is always a few whole seconds.
import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

RETRY = Retry(total=4, other=0, status_forcelist=[429, 502, 503, 504], backoff_factor=0.5)

session = requests.Session()
session.mount("https://", HTTPAdapter(max_retries=RETRY))


def send(method, url):
    response = session.request(method, url, timeout=5, allow_redirects=method == "GET")
    if response.status_code >= 300:
        raise requests.HTTPError(f"{method} {url} got {response.status_code}", response=response)
    return response.json()
