"""A verdict as JSON to keep. Every format that a release has written stays readable."""

from msgspec import Raw, Struct, json

from graders.model import format_1
from graders.model.verdict import Verdict

FORMAT = 2


class _Envelope(Struct):
    format: int = 1  # which had no envelope
    verdict: Raw = Raw()


def encode_verdict(verdict: Verdict) -> str:
    return json.encode({"format": FORMAT, "verdict": verdict}).decode()


def decode_verdict(text: str) -> Verdict:
    envelope = json.decode(text, type=_Envelope)
    if envelope.format == 1:
        return format_1.upgrade(json.decode(text))
    if envelope.format != FORMAT:
        raise ValueError(f"This verdict has format {envelope.format}, which only a later release can read.")
    return json.decode(envelope.verdict, type=Verdict)
