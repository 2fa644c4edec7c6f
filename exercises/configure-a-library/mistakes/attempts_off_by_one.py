# check: makes_five_attempts_in_all
# message: made 6 in all
import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

RETRY = Retry(
    total=5,
    other=0,
    status_forcelist=[429, 502, 503, 504],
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
