"""A client for the API, which retries as the course teaches."""

import random
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

ATTEMPTS = 5
TIMEOUT_SECONDS = 10
LONGEST_WAIT_SECONDS = 60
RETRYABLE_STATUSES = {408, 429, 500, 502, 503, 504}
RETRYABLE_ERRORS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


class SubmitFailed(Exception):
    pass


class Client:
    def __init__(self, url: str, token: str, show_progress: Callable[[str], None]) -> None:
        self._url, self._token, self._show_progress = url, token, show_progress
        self._session = requests.Session()
        self._session.auth = self._authorise  # A plain header would be replaced by any entry in ~/.netrc.

    def submit(self, exercise: str, code: str) -> Iterator[dict[str, Any]]:
        """The submission, each time that the server describes it. The last has its verdict."""
        key = {"Idempotency-Key": str(uuid.uuid4())}  # One for all attempts, so a lost reply cannot submit twice.
        body = {"exercise": exercise, "code": code}
        submission = self._call("POST", "/api/submissions", json=body | {"until_first_failure": True}, headers=key)
        yield submission
        if submission.get("first_failure"):  # The same key gives the same submission, as soon as it has its verdict.
            yield (submission := self._call("POST", "/api/submissions", json=body, headers=key))
        if "retry_after" in submission:
            ahead = submission["position"]
            self._show_progress(f"Stored as submission {submission['id']}, with {ahead} ahead. Waiting...")
        while "retry_after" in submission:
            time.sleep(submission["retry_after"] * random.uniform(1, 1.25))
            yield (submission := self._call("GET", f"/api/submissions/{submission['id']}"))

    def _call(self, method: str, path: str, **options: Any) -> dict[str, Any]:
        for attempt in range(1, ATTEMPTS + 1):
            asked = 0.0
            try:
                response = self._session.request(
                    method, self._url + path, timeout=TIMEOUT_SECONDS, allow_redirects=False, **options
                )
            except requests.RequestException as error:
                fault = f"No answer from {self._url} ({type(error).__name__})."
                if isinstance(error, requests.exceptions.SSLError) or not isinstance(error, RETRYABLE_ERRORS):
                    raise SubmitFailed(f"{fault} {error}") from error
            else:
                body = _json_object(response)
                if response.status_code in (200, 202) and "status" in body:
                    return body
                fault = body.get("error") or f"{self._url} answered {response.status_code}, but not as Retry Lab does."
                asked = _retry_after(response)
                if response.status_code not in RETRYABLE_STATUSES or asked > LONGEST_WAIT_SECONDS:
                    raise SubmitFailed(fault)
            if attempt < ATTEMPTS:
                wait = asked + 2 ** (attempt - 1) * random.uniform(0.5, 1)
                self._show_progress(f"{fault} Trying again in {wait:.1f} s.")
                time.sleep(wait)
        raise SubmitFailed(f"{fault} Gave up after {ATTEMPTS} attempts.")

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request


def _json_object(response: requests.Response) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(body := response.json(), dict):
            return body
    return {}


def _retry_after(response: requests.Response) -> float:
    with suppress(InvalidHeader):
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    return 0
