import httpx


class Unavailable(Exception):
    """Every server failed."""


class OutcomeUnknown(Exception):
    """A POST failed, but the server may have carried it out."""


class Client:
    def __init__(self, servers):
        self.servers = servers
        self.http = httpx.Client(timeout=2)

    def get(self, path):
        return self.send("GET", path)

    def post(self, path, body):
        return self.send("POST", path, body)

    def send(self, method, path, body=None):
        # This uses only the first server, even when that server is down.
        response = self.http.request(method, self.servers[0] + path, json=body)
        return response.raise_for_status().json()
