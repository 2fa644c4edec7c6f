# With requests and tenacity, for one thread. An empty budget stops the loop, and a token is spent before each wait.
import requests
from tenacity import Retrying, retry_if_exception, wait_random_exponential

NETWORK_FAULTS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def is_temporary(error):
    if isinstance(error, requests.HTTPError):
        return error.response.status_code == 503
    return isinstance(error, NETWORK_FAULTS) and not isinstance(error, requests.exceptions.SSLError)


class Client:
    def __init__(self, capacity, refill):
        self.capacity, self.refill, self.tokens = capacity, refill, capacity
        self.retrying = Retrying(
            retry=retry_if_exception(is_temporary),
            stop=lambda state: state.attempt_number == 3 or self.tokens < 1,
            wait=wait_random_exponential(),
            before_sleep=self.spend,
            reraise=True,
        )

    def spend(self, state):
        self.tokens -= 1

    def get(self, url):
        for attempt in self.retrying:
            with attempt:
                response = requests.get(url, timeout=5)
                response.raise_for_status()
        self.tokens = min(self.capacity, self.tokens + self.refill)
        return response.json()
