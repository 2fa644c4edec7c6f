import random
import time

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader, MaxRetryError

LONGEST_WAIT = 60


class CarefulRetry(Retry):
    """Plain Retry is enough for this task. This class also handles every Retry-After that a real server may send."""

    def parse_retry_after(self, value):
        try:
            return super().parse_retry_after(value)
        except InvalidHeader:
            return 0  # Use the normal backoff.

    def increment(self, method, url, response=None, **details):
        # urllib3 calls this after each failed attempt.
        if response and (self.get_retry_after(response) or 0) > LONGEST_WAIT:
            raise MaxRetryError(None, url)
        return super().increment(method, url, response, **details)

    def sleep(self, response=None):
        super().sleep(response)
        time.sleep(random.uniform(0, 1))  # This adds jitter to every wait, including the server's.


# By default, it retries only idempotent methods.
RETRY = CarefulRetry(
    total=4,  # Four retries are five attempts.
    other=0,  # Without this, even a POST is sent again after a fault such as a corrupt TLS record.
    status_forcelist=[429, 502, 503, 504],
    backoff_factor=0.5,
    raise_on_status=False,  # Return the last response, so that the error has its status and body.
)

session = requests.Session()
session.mount("https://", HTTPAdapter(max_retries=RETRY))
session.mount("http://", HTTPAdapter(max_retries=RETRY))


def send(method, url):
    # A redirect could turn any other method into a GET, which would succeed without doing the work.
    response = session.request(method, url, timeout=5, allow_redirects=method == "GET")
    if response.status_code >= 300:
        raise requests.HTTPError(f"{method} {url} got {response.status_code}", response=response)
    return response.json()
