# check: never_sends_a_post_twice
# message: had already reached the server
import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

RETRY = Retry(
    total=4,
    other=0,
    status_forcelist=[429, 502, 503, 504],
    allowed_methods=None,
    backoff_factor=0.5,
    backoff_jitter=0.5,
    raise_on_status=False,
)

session = requests.Session()
session.mount("https://", HTTPAdapter(max_retries=RETRY))
session.mount("http://", HTTPAdapter(max_retries=RETRY))


def send(method, url):
    response = session.request(method, url, timeout=5)
    response.raise_for_status()
    return response.json()
