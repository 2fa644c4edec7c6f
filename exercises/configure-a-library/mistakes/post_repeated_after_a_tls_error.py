# check: never_sends_a_post_twice
# message: other=0
import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

RETRY = Retry(total=4, status_forcelist=[429, 502, 503, 504], backoff_factor=0.5)

session = requests.Session()
session.mount("https://", HTTPAdapter(max_retries=RETRY))


def send(method, url):
    response = session.request(method, url, timeout=5)
    response.raise_for_status()
    return response.json()
