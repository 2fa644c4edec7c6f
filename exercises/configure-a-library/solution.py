import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

# By default it retries only idempotent methods, and honours Retry-After.
RETRY = Retry(
    total=4,  # retries, so five attempts
    other=0,  # Without this, even a POST is sent again after a fault such as a corrupt TLS record.
    status_forcelist=[429, 502, 503, 504],
    backoff_factor=0.5,
    backoff_jitter=0.5,
    raise_on_status=False,  # hand over the last response, so that the error has its status and body
)

session = requests.Session()
session.mount("https://", HTTPAdapter(max_retries=RETRY))
session.mount("http://", HTTPAdapter(max_retries=RETRY))


def send(method, url):
    response = session.request(method, url, timeout=5)
    response.raise_for_status()
    return response.json()
