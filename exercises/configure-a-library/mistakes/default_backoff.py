# check: backs_off
# message: Only the first retry may be immediate
import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

RETRY = Retry(
    total=4,
    other=0,
    status_forcelist=[429, 502, 503, 504],
    raise_on_status=False,
)

session = requests.Session()
session.mount("https://", HTTPAdapter(max_retries=RETRY))
session.mount("http://", HTTPAdapter(max_retries=RETRY))


def send(method, url):
    response = session.request(method, url, timeout=5)
    response.raise_for_status()
    return response.json()
