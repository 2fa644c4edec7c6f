"""A streamed answer from an OpenAI-compatible endpoint, bounded in time and size whatever the endpoint does."""

import time
from collections.abc import Generator, Iterator

import httpx
import msgspec
from msgspec import Struct

from course_app.platform.settings import Settings

CONNECT_SECONDS = 5
SILENCE_SECONDS = 60  # A model on a CPU reads for a long time before its first word.
ANSWER_SECONDS = 180
MAX_ANSWER_TOKENS = 600
MAX_STREAM_BYTES = 1024 * 1024


class EndpointFault(Exception):
    """The message is for the operator's log. It holds neither the key nor anything that the endpoint sent."""


class _Delta(Struct):
    content: str | None = None


class _Choice(Struct):
    delta: _Delta | None = None
    finish_reason: str | None = None


class _Chunk(Struct):
    choices: tuple[_Choice, ...] = ()
    error: object = None


def stream_answer(settings: Settings, messages: list[dict[str, str]]) -> Generator[str, None, None]:
    """Yields the answer piece by piece, or raises EndpointFault. Closing it hangs up, which stops the model."""
    url = f"{(settings.tutor_url or '').rstrip('/').removesuffix('/chat/completions')}/chat/completions"
    body = {"messages": messages, "stream": True, "max_tokens": MAX_ANSWER_TOKENS}
    if settings.tutor_model:
        body["model"] = settings.tutor_model
    headers = {"Authorization": f"Bearer {settings.tutor_key}"} if settings.tutor_key else {}
    timeout = httpx.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS)
    try:
        with httpx.stream("POST", url, json=body, headers=headers, timeout=timeout) as response:
            if response.status_code != httpx.codes.OK:
                raise EndpointFault(f"it answered {response.status_code}")
            yield from _pieces(_lines(response))
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, RecursionError) as error:
        raise EndpointFault(type(error).__name__) from error


def _lines(response: httpx.Response) -> Iterator[bytes]:
    """Unlike `iter_lines`, this also stops a line that never ends."""
    deadline, received, unfinished = time.monotonic() + ANSWER_SECONDS, 0, b""
    for data in response.iter_bytes():
        received += len(data)
        if received > MAX_STREAM_BYTES or time.monotonic() > deadline:
            raise EndpointFault("its answer was too long or too slow")
        *lines, unfinished = (unfinished + data).split(b"\n")
        yield from lines
    yield unfinished


def _pieces(lines: Iterator[bytes]) -> Iterator[str]:
    for line in lines:
        field, _, data = line.partition(b":")
        if field != b"data":
            continue
        if data.strip() == b"[DONE]":
            return
        chunk = msgspec.json.decode(data, type=_Chunk)
        if chunk.error:
            raise EndpointFault("it reported an error in its stream")
        for choice in chunk.choices[:1]:
            if choice.delta and choice.delta.content:
                yield choice.delta.content
            if choice.finish_reason:
                return
    raise EndpointFault("its reply was no event stream, or was cut short")
