"""Plays one operation on a learner's object as a call on the stage, so that it can print, wait and send requests."""

import re
import reprlib
from typing import TYPE_CHECKING, Any

from graders.authoring.calls import Invocation
from graders.authoring.record import Call
from graders.wire.objects.peer import Letter
from graders.wire.values import LONGEST_INTEGER_BITS, SCALARS, Instance

if TYPE_CHECKING:
    from graders.judge.objects.exchange import Exchange
    from graders.judge.stage import Stage

MOCK_ID = re.compile(r" id='\d+'")  # an address, which differs between runs
_short = reprlib.Repr()
_short.maxlist = _short.maxtuple = _short.maxdict = _short.maxset = 12
_short.maxstring, _short.maxother, _short.maxlevel = 200, 400, 3


def operate(exchange: "Exchange", request: Letter, *, as_call: bool) -> Letter:
    """Unless it is recorded `as_call`, what it does counts as part of the call before it."""
    stage, index = exchange.stage, len(exchange.stage.run.calls)
    name = exchange.names.get(id(request[2]), "") if as_call else ""
    stage.reopen()
    stage.invoke(Invocation("operation", name or request[1], (), {}), "", stage.finish)
    call = stage.run.calls[index]
    if as_call:
        call.args = tuple(shown(exchange, value) for value in request[3])
        call.kwargs = {key: shown(exchange, value) for key, value in request[4]}
    exchange.send(~index, request)
    stage.play()
    kind, value = reply = exchange.take_reply(~index)
    if kind == "returned" and exchange.is_stand_in(value) and request[1] == "get":
        exchange.names[id(value)] = request[3]
    if not as_call and (index or not (call.attempts or stage.connections)):
        fold(stage, call)
    elif kind == "returned":
        call.result = shown(exchange, value)
    else:
        call.outcome, call.error = "raised", exchange.learners_error(value)
        call.result = None if call.error else shown(exchange, value)
    return reply


def fold(stage: "Stage", call: Call) -> None:
    stage.run.calls.pop()
    stage.processes.pop()
    stage.calls_by_name[call.name] -= 1
    if stage.run.calls:
        earlier, index = stage.run.calls[-1], len(stage.run.calls) - 1
        if call.attempts:
            earlier.attempts += call.attempts
            earlier.ended = call.ended
        for attempt in call.attempts:
            attempt.call = index
        for connection in stage.connections.values():
            connection.call = min(connection.call, index)


def shown(exchange: "Exchange", value: Any) -> Any:
    """As it is now, for the timeline. The record holds no live object, which could change or ask the sandbox."""
    if type(value) in SCALARS and not (type(value) is int and value.bit_length() > LONGEST_INTEGER_BITS):
        return value
    exchange.is_busy = True
    try:
        text = _short.repr(value)
    except Exception:
        text = f"<{type(value).__name__}>"
    finally:
        exchange.is_busy = False
    return Instance((type(value).__name__,), MOCK_ID.sub("", text), {})
