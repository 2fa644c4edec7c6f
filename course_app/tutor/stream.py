"""Reading the events of a streamed chat completion, and telling the model's answer from its thoughts."""

import re
from collections.abc import Iterator
from enum import Enum, auto

import msgspec
from msgspec import Struct

MAX_ANSWER_CHARACTERS = 8_000

# A server that does not know the model's format leaves the thoughts at the start of the answer, in these tags.
_THOUGHTS_OPEN = "<think>"
_LEADING_THOUGHTS = re.compile(r"\A<think>.*?(</think>\s*|\Z)", re.DOTALL)


class EndpointError(Exception):
    """The message is for the operator. It may quote the endpoint, so log it only through `endpoint.loggable`."""


class Signal(Enum):
    THINKING = auto()  # The thoughts themselves are dropped, since a model may work out the solution in them.
    CUT = auto()  # A limit or a content filter ended the answer.


Piece = str | Signal


class _Delta(Struct):
    content: str | None = None
    reasoning_content: str | None = None  # llama.cpp's name for thoughts
    reasoning: str | None = None  # Ollama's


class _Choice(Struct):
    delta: _Delta | None = None
    finish_reason: str | None = None


class _Chunk(Struct):
    choices: tuple[_Choice, ...] = ()
    error: object = None


def read_pieces(lines: Iterator[bytes]) -> Iterator[Piece]:
    content, relayed = "", 0
    for choice in _choices(lines):
        delta = choice.delta or _Delta()
        content += delta.content or ""
        answer = _without_thoughts(content)
        if fresh := answer[relayed:MAX_ANSWER_CHARACTERS]:
            relayed += len(fresh)
            yield fresh
        elif delta.content or delta.reasoning_content or delta.reasoning:
            yield Signal.THINKING
        if choice.finish_reason in ("length", "content_filter") or len(answer) > MAX_ANSWER_CHARACTERS:
            yield Signal.CUT
            return
        if choice.finish_reason:
            break
    if not relayed:
        raise EndpointError("its answer was empty")


def _without_thoughts(content: str) -> str:
    content = content.lstrip()
    may_become_the_tag = _THOUGHTS_OPEN.startswith(content)
    return "" if may_become_the_tag else _LEADING_THOUGHTS.sub("", content)


def _choices(lines: Iterator[bytes]) -> Iterator[_Choice]:
    for line in lines:
        field, _, data = line.partition(b":")
        if field != b"data":
            continue
        if data.strip() == b"[DONE]":
            return
        chunk = msgspec.json.decode(data, type=_Chunk)
        if chunk.error:
            raise EndpointError(f"it reported an error in its stream: {chunk.error}")
        yield from chunk.choices[:1]
    raise EndpointError("its reply was no event stream, or was cut short")
