"""A run, shortened into the history that is stored and drawn."""

from collections.abc import Mapping

from msgspec.structs import replace

from graders.authoring import record
from graders.model.text import printable
from graders.model.verdict import Attempt, Call, Mark, Print, Timeline

RAW_CHARACTERS, OUTPUT_CHARACTERS = 1500, 16_000
KEPT_STEPS = 400
DETAILED_ATTEMPTS = 40  # beyond these, only the last keeps its raw text


def _raw(data: bytes) -> str:
    return printable(data[: 4 * RAW_CHARACTERS].decode(errors="replace").replace("\r\n", "\n"), RAW_CHARACTERS)


def _attempt(attempt: record.Request, number: int, detailed: bool) -> Attempt:
    request = b""
    if attempt.method:
        request = f"{attempt.method} {attempt.target} HTTP/1.1\n".encode()
        if detailed:
            request += b"".join(b"%b: %b\n" % field for field in attempt.fields) + b"\n" + attempt.body
    return Attempt(
        attempt.call,
        number,
        attempt.at,
        attempt.ended,
        attempt.outcome,
        _raw(request),
        _raw(attempt.response if detailed else attempt.response.partition(b"\r\n")[0]),
        attempt.status,
        attempt.retry_after,
        printable(", ".join(attempt.effects), 200) if attempt.effects else "",
        attempt.line,
    )


def _call(call: record.Call) -> Call:
    text = repr(call.error or call.result) if call.outcome in ("returned", "raised") else ""
    return Call(printable(call.label, 200), call.at, call.ended, call.outcome, printable(text, 500), call.lane)


def _prints(prints: list[Print]) -> tuple[Print, ...]:
    kept, room = [], OUTPUT_CHARACTERS
    for printed in prints:
        kept.append(replace(printed, text=printable(printed.text, max(room, 0))))
        room -= max(len(printed.text), 20)
        if room < 0:
            kept.append(replace(printed, text="\n(further output is not shown)\n"))
            break
    return tuple(kept)


def timeline(check: str, run: record.Run, marks: Mapping[str, float], broke: record.Request | float | None) -> Timeline:
    last = len(run.attempts)
    numbers = {attempt: number for call in run.calls for number, attempt in enumerate(call.attempts, 1)}
    return Timeline(
        check,
        run.elapsed,
        tuple(map(_call, run.calls)),
        tuple(_attempt(a, numbers[a], a.number <= DETAILED_ATTEMPTS or a.number == last) for a in run.attempts),
        tuple(run.steps[:KEPT_STEPS]),
        _prints(run.prints),
        (*(Mark(float(at), label) for label, at in marks.items()), *run.marks),
        tuple(tuple(round(a.at, 3) for a in client.attempts) for client in run.clients) if len(run.clients) > 1 else (),
        broke.at if isinstance(broke, record.Request) else broke,
        broke.number - 1 if isinstance(broke, record.Request) else None,
    )
