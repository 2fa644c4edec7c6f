"""A run, shortened into the history that is stored and drawn."""

from collections.abc import Mapping

from msgspec.structs import replace

from graders.authoring import record
from graders.authoring.literals import literal
from graders.authoring.messages.recording import join, to_store
from graders.authoring.race_steps import RaceStep
from graders.authoring.violations import Cause
from graders.model.events import AttemptEvent, CallEvent, MarkEvent, PrintEvent, Timeline
from graders.model.kinds import ENDS
from graders.model.phrases import EFFECT_CHARACTERS
from graders.model.text import printable
from graders.protocol import HOST

RAW_CHARACTERS, OUTPUT_CHARACTERS = 1500, 16_000
KEPT_STEPS = 400
DETAILED_ATTEMPTS = 40  # beyond these, only the last and the one that broke the rule keep their raw text


def _raw(data: bytes) -> str:
    return printable(data[: 4 * RAW_CHARACTERS].decode(errors="replace").replace("\r\n", "\n"), RAW_CHARACTERS)


def _attempt(attempt: record.Request, number: int, detailed: bool, with_host: bool) -> AttemptEvent:
    request = b""
    if attempt.method:
        request = f"{attempt.method} {attempt.target} HTTP/1.1\n".encode()
        if detailed:
            request += b"".join(b"%b: %b\n" % field for field in attempt.fields) + b"\n" + attempt.body
    return AttemptEvent(
        attempt.call,
        number,
        attempt.at,
        attempt.ended,
        attempt.met.outcome,
        _raw(request),
        _raw(attempt.response if detailed else attempt.response.partition(b"\r\n")[0]),
        attempt.status,
        attempt.retry_after,
        attempt.retry_after_is_date,
        to_store(join(", ", attempt.effects), EFFECT_CHARACTERS) if attempt.effects else "",
        attempt.line,
        shortened=bool(attempt.method) and not detailed,
        host=printable(attempt.host, 260) if with_host else "",
        held_at=attempt.held_at,
        lost=attempt.lost,
    )


def _call(call: record.Call) -> CallEvent:
    text = literal(call.error or call.result) if call.outcome in ("returned", "raised") else ""
    label, text = printable(call.label, 200), printable(text, 500)
    return CallEvent(label, call.at, call.ended, call.outcome, text, call.lane, call.spelled or call.name, call.number)


def kept_prints(prints: list[PrintEvent]) -> tuple[PrintEvent, ...]:
    kept, room = [], OUTPUT_CHARACTERS
    for printed in prints:
        if room <= 0:
            break
        kept.append(replace(printed, text=printable(printed.text, room)))
        room -= max(len(printed.text), 20)
    return tuple(kept)


def printed_so_far(check: str, run: record.Run | None) -> Timeline | None:
    """How far the code got before a limit can depend on the machine, so only the start of its output is kept."""
    if not run or not run.prints:
        return None
    prints = tuple(replace(each, attempts_before=0, steps_before=0) for each in kept_prints(run.prints))
    return Timeline(check, prints[-1].at, prints=prints)


def timeline(check: str, run: record.Run, marks: Mapping[str, float], cause: Cause) -> Timeline:
    in_full = {len(run.attempts), cause.number if isinstance(cause, record.Request) else 0}
    numbers = {attempt: number for call in run.calls for number, attempt in enumerate(call.attempts, 1)}
    crowd, prints = run.clients if len(run.clients) > 1 else [], kept_prints(run.prints)
    hosts = any(attempt.host != HOST for attempt in run.attempts)
    recorded = Timeline(
        check,
        run.elapsed,
        tuple(map(_call, run.calls)),
        tuple(
            _attempt(a, numbers[a], a.number <= DETAILED_ATTEMPTS or a.number in in_full, hosts) for a in run.attempts
        ),
        tuple(step.event() for step in run.steps[:KEPT_STEPS]),
        prints,
        (*(MarkEvent(float(at), "authors", label) for label, at in marks.items()), *run.marks),
        tuple(tuple(round(a.at, 3) for a in client.attempts) for client in crowd),
        prints_cut=len(prints) < len(run.prints) or len(run.output) > OUTPUT_CHARACTERS,
    )
    return _with_cause(recorded, run, cause)


def _with_cause(recorded: Timeline, run: record.Run, cause: Cause) -> Timeline:
    steps = list(enumerate(run.steps[:KEPT_STEPS]))
    match cause:
        case record.Request() if cause in run.attempts:
            sent = next((index for index, step in steps if step.attempt == cause.number - 1), None)
            return replace(recorded, broke_at=cause.at, broke_attempt=cause.number - 1, broke_step=sent)
        case record.Call() if cause in run.calls:
            call = run.calls.index(cause)
            end = next((index for index, step in steps if step.call == call and step.kind in ENDS), None)
            return replace(recorded, broke_at=cause.ended, broke_call=call, broke_step=end)
        case RaceStep():
            return replace(recorded, broke_at=cause.at, broke_step=next((i for i, s in steps if s is cause), None))
        case int() | float():
            return replace(recorded, broke_at=float(cause))
    return recorded
