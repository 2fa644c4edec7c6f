"""Rules about the Idempotency-Key header."""

from graders.authoring.record import Call, Request, Run
from graders.judge.diagnosis import fault
from graders.model.text import printable
from graders.rules.calls import fail


def key_of(request: Request) -> str:
    """The key without its optional quotes, or "" if there is none."""
    return request.headers.get("Idempotency-Key", "").strip('"')


def one_key_per_call(run: Run) -> None:
    """Every request has a key: the same throughout its call, and unlike that of any other call of any client."""
    users: dict[str, Run] = {}
    for client in run.clients:
        for call in (call for call in client.calls if call.requests):
            if (key := _only_key(call)) in users:
                where = "" if users[key] is client else ", in separate processes"
                fail(
                    f"Two calls used the key {printable(key, 60)}{where}, so the server takes the second for a retry. "
                    "Make a random key in each call, as uuid.uuid4() does.",
                    call.requests[0],
                )
            users[key] = client


def _only_key(call: Call) -> str:
    first = key_of(call.requests[0])
    effects = sum(len(request.effects) for request in call.requests)
    harm = f" The server did the work {effects} times." if effects > 1 else ""
    for request in call.requests:
        nth, key = call.attempts.index(request) + 1, key_of(request)
        if not key:
            fail(
                f"Attempt {nth} had no Idempotency-Key, so a retry looks like a new request.{harm} Always send one.",
                request,
            )
        if key != first:
            fail(
                f"Attempt {nth}, after {fault(call.attempts[nth - 2])}, had a new key: {printable(key, 60)} in place "
                f"of {printable(first, 60)}.{harm} Make the key once, before the loop, and keep it after any fault.",
                request,
            )
    return first
