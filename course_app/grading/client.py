"""A client for the API, which retries as the course teaches."""

import random
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import msgspec
import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from course_app.grading.handout import Handout
from course_app.platform.words import say
from graders.model.source import Language
from graders.words.locales import current_locale
from graders.words.templates import Plural
from graders.words.writing import decimal, paragraph

ATTEMPTS = 5
TIMEOUT_SECONDS = 10
RUN_TIMEOUT_SECONDS = 35  # The server holds a run's request for up to 25 s.
LONGEST_BACKOFF_SECONDS = 16
LONGEST_WAIT_SECONDS = 60
RETRYABLE_STATUSES = {408, 429, 500, 502, 503, 504}
RETRYABLE_ERRORS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)
_GAVE_UP = Plural("attempts", "Gave up after {attempts} attempt.", "Gave up after {attempts} attempts.")


class RequestFailed(Exception):
    pass


class Client:
    def __init__(self, url: str, token: str, show_progress: Callable[[str], None]) -> None:
        self.url, self._token, self._show_progress = url, token, show_progress
        self._session = requests.Session()
        self._session.auth = self._authorise  # A plain header would be replaced by any entry in ~/.netrc.
        self._session.headers["Accept-Language"] = current_locale()

    def submit(self, exercise: str, code: str, language: Language = "python") -> Iterator[dict[str, Any]]:
        """The submission, each time that the server describes it. The last has its verdict."""
        key = {"Idempotency-Key": str(uuid.uuid4())}  # One for all attempts, so a lost reply cannot submit twice.
        body = {"exercise": exercise, "code": code, "language": language}
        submission = self._call("POST", "/api/submissions", json=body | {"until_first_failure": True}, headers=key)
        yield submission
        if submission.get("first_failure"):  # The same key gives the same submission, as soon as it has its verdict.
            yield (submission := self._call("POST", "/api/submissions", json=body, headers=key))
        if "retry_after" in submission:
            place = {"id": str(submission["id"]), "ahead": submission["position"]}
            # Translators: {ahead} is the number of submissions before this one in the queue.
            self._show_progress(say("Stored as submission {id}, with {ahead} ahead. Waiting...", **place))
            if note := submission.get("note"):
                self._show_progress(note)
        while "retry_after" in submission:
            time.sleep(submission["retry_after"] * random.uniform(1, 1.25))
            yield (submission := self._call("GET", f"/api/submissions/{submission['id']}"))

    def handout(self, exercise: str, language: Language | None = None) -> Handout:
        """Without a language, the server chooses as the exercise's page would."""
        body = self._call(
            "GET", f"/api/exercises/{quote(exercise, safe='')}", expected="starter", params={"language": language}
        )
        try:
            return msgspec.convert(body, Handout)
        except msgspec.ValidationError as error:
            cause = say("{url} sent an exercise that cannot be used: {error}.", url=self.url, error=error)
            raise RequestFailed(cause) from error

    def run_visible_checks(self, exercise: str, code: str, language: Language = "python") -> dict[str, Any]:
        """A run records nothing, so it is safe to repeat for as long as the server is away or busy."""
        body = {"exercise": exercise, "code": code, "language": language}
        return self._call("POST", "/api/runs", json=body, timeout=RUN_TIMEOUT_SECONDS, gives_up=False)

    def _call(
        self, method: str, path: str, *, expected: str = "status", gives_up: bool = True, **options: Any
    ) -> dict[str, Any]:
        """`expected` is a field of the reply, which tells it from the reply of another site."""
        options = {"timeout": TIMEOUT_SECONDS, "allow_redirects": False} | options
        attempt, backoff = 1, 1
        while True:
            asked = 0.0
            try:
                response = self._session.request(method, self.url + path, **options)
            except requests.RequestException as error:
                cause = say("No answer from {url} ({error}).", url=self.url, error=type(error).__name__)
                if isinstance(error, requests.exceptions.SSLError) or not isinstance(error, RETRYABLE_ERRORS):
                    raise RequestFailed(paragraph([cause, str(error)])) from error
            else:
                body = _json_object(response)
                if response.status_code in (200, 202) and expected in body:
                    return body
                cause = body.get("error") or say(
                    "{url} answered {status}, but not as Retry Lab does.",
                    url=self.url,
                    status=str(response.status_code),
                )
                asked = _retry_after(response)
                if response.status_code not in RETRYABLE_STATUSES or (gives_up and asked > LONGEST_WAIT_SECONDS):
                    raise RequestFailed(cause)
            if gives_up and attempt == ATTEMPTS:
                raise RequestFailed(paragraph([cause, say(_GAVE_UP, attempts=ATTEMPTS)]))
            wait = asked + backoff * random.uniform(0.5, 1)
            self._show_progress(paragraph([cause, say("Trying again in {wait} s.", wait=decimal(wait, 1))]))
            time.sleep(wait)
            attempt, backoff = attempt + 1, min(2 * backoff, LONGEST_BACKOFF_SECONDS)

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
