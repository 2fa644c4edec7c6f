import requests


class ApiError(Exception):
    """The call failed."""


class NetworkError(ApiError):
    """No complete response arrived."""


class DecodeError(ApiError):
    """The response was a success, but its body was not JSON."""


class StatusError(ApiError):
    """The server answered with an error status."""

    def __init__(self, status, body):
        super().__init__(f"The server answered {status}: {body[:200]!r}")
        self.status = status
        self.body = body


def get_json(url):
    """Return the decoded JSON at the URL, or raise an ApiError."""
    try:
        response = requests.get(url, timeout=5)
    except requests.RequestException as error:
        raise NetworkError(f"No complete response from {url}") from error
    if response.status_code >= 400:
        raise StatusError(response.status_code, response.text)
    try:
        return response.json()
    except ValueError as error:
        raise DecodeError(f"{url} did not send JSON: {response.text[:200]!r}") from error
