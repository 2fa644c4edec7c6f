import httpx

NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout)


class Unavailable(Exception):
    """Every server failed."""


class OutcomeUnknown(Exception):
    """A POST failed, but the server may have carried it out."""


class Client:
    def __init__(self, servers):
        self.servers = servers
        self.current = 0
        # httpx follows no redirects, so a fault in connecting always comes before the request.
        self.http = httpx.Client(timeout=2)

    def get(self, path):
        return self.send("GET", path)

    def post(self, path, body):
        return self.send("POST", path, body)

    def send(self, method, path, body=None):
        for _ in self.servers:
            url = self.servers[self.current] + path
            try:
                return self.http.request(method, url, json=body).raise_for_status().json()
            except httpx.HTTPStatusError as error:
                if not error.response.is_server_error:
                    raise
                fault = error
            except httpx.RequestError as error:
                fault = error
            self.current = (self.current + 1) % len(self.servers)
            if method == "POST" and not isinstance(fault, NOT_SENT):
                raise OutcomeUnknown(f"POST {url}") from fault
        raise Unavailable(f"{method} {path}") from fault
