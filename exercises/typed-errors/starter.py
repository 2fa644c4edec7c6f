import requests


class ApiError(Exception):
    """The call failed."""


class NetworkError(ApiError):
    """No complete response arrived."""


class DecodeError(ApiError):
    """The response was a success, but its body was not JSON."""


class StatusError(ApiError):
    """The server answered with an error status."""

    # Keep the status and the body as attributes.


def get_json(url):
    """Return the decoded JSON at the URL, or raise an ApiError."""
    # These lines can fail in three ways. Report each one with the matching error above.
    response = requests.get(url, timeout=5)
    response.raise_for_status()
    return response.json()
