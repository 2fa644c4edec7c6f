# This answer uses httpx. The three kinds of failure raise unrelated classes there, so one try is enough.
import httpx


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
    try:
        return httpx.get(url, timeout=5).raise_for_status().json()
    except httpx.RequestError as error:
        raise NetworkError(f"No complete response from {url}") from error
    except httpx.HTTPStatusError as error:
        raise StatusError(error.response.status_code, error.response.text) from error
    except ValueError as error:
        raise DecodeError(f"{url} did not send JSON") from error
