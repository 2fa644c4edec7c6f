"""Rules about the Idempotency-Key header."""

from graders.authoring.record import Call, Request, Run
from graders.authoring.violations import Violation
from graders.model.failures.attempts import KeyChanged, KeyMissing, KeyReused
from graders.model.text import printable


def key_of(request: Request) -> str:
    """The key without its optional quotes, or "" if there is none."""
    return request.headers.get("Idempotency-Key", "").strip('"')


def one_key_per_call(run: Run) -> None:
    """Every request has a key: the same throughout its call, and unlike that of any other call of any client."""
    users: dict[str, Run] = {}
    for client in run.clients:
        for call in (call for call in client.calls if call.requests):
            if (key := only_key(call)) in users:
                raise Violation(KeyReused(printable(key, 60), users[key] is not client), call.requests[0])
            users[key] = client


def only_key(call: Call) -> str:
    first = key_of(call.requests[0])
    effects = sum(len(request.effects) for request in call.requests)
    repeated = effects if effects > 1 else None
    for request in call.requests:
        nth, key = call.attempts.index(request) + 1, key_of(request)
        if not key:
            raise Violation(KeyMissing(nth, repeated), request)
        if key != first:
            met = call.attempts[nth - 2].met
            raise Violation(KeyChanged(nth, met, printable(key, 60), printable(first, 60), repeated), request)
    return first
