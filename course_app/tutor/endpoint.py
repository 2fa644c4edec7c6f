"""A streamed answer from an OpenAI-compatible endpoint, bounded in time and size whatever the endpoint does."""

import re
import time
from collections.abc import Generator, Iterator
from urllib.parse import parse_qsl, urlsplit

import httpx

from course_app.platform.settings import Settings
from course_app.tutor.stream import EndpointError, Piece, read_pieces

CONNECT_SECONDS = 5
SILENCE_SECONDS = 60  # A model on a CPU reads for a long time before its first word.
ANSWER_SECONDS = 300
MAX_TOKENS = 8_000  # A thinking model spends most of these before it begins to answer.
MAX_STREAM_BYTES = 4 * 1024 * 1024  # Each token arrives in a few hundred bytes of JSON.
MAX_REASON_CHARACTERS = 500

_BAD_REQUEST = (httpx.codes.BAD_REQUEST, httpx.codes.UNPROCESSABLE_ENTITY)
_AZURE_VERSION = "api-version"


def stream_answer(settings: Settings, messages: list[dict[str, str]]) -> Generator[Piece, None, None]:
    """Yields the answer piece by piece, or raises EndpointError. Closing it hangs up, which stops the model."""
    body = {"messages": messages, "stream": True} | ({"model": settings.tutor_model} if settings.tutor_model else {})
    timeout = httpx.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS)
    try:
        url = _completions_url(settings.tutor_url or "")
        headers = _credentials(url, settings.tutor_key)
        # OpenAI refuses the limit's older name, `max_tokens`. Some other servers refuse this name, or a limit that
        # does not fit their context, so they are asked again with none. This side enforces limits of its own.
        for limit in ({"max_completion_tokens": MAX_TOKENS}, {}):
            with httpx.stream("POST", url, json=body | limit, headers=headers, timeout=timeout) as response:
                if response.status_code == httpx.codes.OK:
                    yield from read_pieces(_lines(response))
                    return
                if not limit or response.status_code not in _BAD_REQUEST:
                    reason = b" ".join(_lines(response)).decode(errors="replace")
                    raise EndpointError(f"it answered {response.status_code}: {reason}")
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, RecursionError) as error:
        raise EndpointError(f"{type(error).__name__}: {error}") from error


def loggable(error: EndpointError, settings: Settings) -> str:
    """The start of the error's reason, without any word that quotes a secret.

    Endpoints quote a refused key, some whole and some with its middle starred out, so either end marks a word.
    """
    url = urlsplit(settings.tutor_url or "")
    in_query = [value for name, value in parse_qsl(url.query) if name != _AZURE_VERSION]
    secrets = " ".join([settings.tutor_key or "", url.password or "", *in_query]).split()
    ends = [end for secret in secrets for end in (secret[:6], secret[-4:])]
    words = re.split(r"\s+", str(error), maxsplit=MAX_REASON_CHARACTERS)
    return " ".join("[secret]" if any(end in word for end in ends) else word for word in words)[:MAX_REASON_CHARACTERS]


def _completions_url(base: str) -> httpx.URL:
    url = httpx.URL(base)
    return url.copy_with(path=f"{url.path.rstrip('/').removesuffix('/chat/completions')}/chat/completions")


def _credentials(url: httpx.URL, key: str | None) -> dict[str, str]:
    if not key:
        return {}
    # Azure's versioned addresses read the key from a header of their own.
    return {"Authorization": f"Bearer {key}"} | ({"api-key": key} if _AZURE_VERSION in url.params else {})


def _lines(response: httpx.Response) -> Iterator[bytes]:
    """Unlike `iter_lines`, this also stops a line that never ends."""
    deadline, received, unfinished = time.monotonic() + ANSWER_SECONDS, 0, b""
    for data in response.iter_bytes():
        received += len(data)
        if received > MAX_STREAM_BYTES or time.monotonic() > deadline:
            raise EndpointError("its answer was too long or too slow")
        *lines, unfinished = (unfinished + data).split(b"\n")
        yield from lines
    yield unfinished
