import ssl
from collections import deque

import requests
from urllib3.exceptions import NewConnectionError


class Unavailable(Exception):
    """Every server failed."""


class OutcomeUnknown(Exception):
    """A POST failed, but the server may have carried it out."""


def was_not_sent(error):
    """The class of a `requests` error does not tell, so this looks through the errors that led to it."""
    while error is not None:
        if isinstance(error, (requests.ConnectTimeout, NewConnectionError, ssl.SSLCertVerificationError)):
            return True
        error = error.__cause__ or error.__context__
    return False


class Client:
    def __init__(self, servers):
        self.servers = deque(servers)  # The current server is always the first.
        self.session = requests.Session()

    def get(self, path):
        return self.send("GET", path)

    def post(self, path, body):
        return self.send("POST", path, json=body)

    def send(self, method, path, **options):
        for _ in range(len(self.servers)):
            url = self.servers[0] + path
            try:
                response = self.session.request(method, url, timeout=3, allow_redirects=False, **options)
            except requests.RequestException as error:
                fault = error
            else:
                if response.status_code < 300:
                    return response.json()
                fault = requests.HTTPError(f"{response.status_code} from {url}", response=response)
                if response.status_code < 500:
                    raise fault
            self.servers.rotate(-1)
            if method == "POST" and not was_not_sent(fault):
                raise OutcomeUnknown(url) from fault
        raise Unavailable(path) from fault
