"""Rules about how a call ends. Each holds for the last call of every client, unless it is given one call."""

from collections.abc import Mapping

from graders.authoring.literals import literal, object_literal
from graders.authoring.record import Call, Error, Run
from graders.authoring.violations import Violation
from graders.model.failures import results
from graders.model.text import printable
from graders.model.waits import SLACK
from graders.wire.values import Instance


def every_call(subject: Run | Call) -> list[Call]:
    return [subject] if isinstance(subject, Call) else [call for client in subject.clients for call in client.calls]


def last_calls(subject: Run | Call) -> list[Call]:
    return [subject] if isinstance(subject, Call) else [client.calls[-1] for client in subject.clients]


def shown(value: object) -> str:
    return printable(literal(value), 200)


def returns(subject: Run | Call, expected: object, advice: str = "") -> None:
    """The last call returned this value."""
    for call in last_calls(subject):
        if call.error:
            raise Violation(results.RaisedInstead(shown(expected), advice=advice), call)
        if call.result != expected or isinstance(call.result, bool) != isinstance(expected, bool):
            raise Violation(results.WrongResult(shown(call.result), shown(expected), advice=advice), call)


def builds(subject: Run | Call, kind: str, fields: Mapping[str, object], advice: str = "") -> None:
    """The last call returned an object of the learner's class with this name, with these attributes."""
    wanted = object_literal(kind, fields)
    for call in last_calls(subject):
        if call.error:
            raise Violation(results.RaisedInstead(wanted, advice=advice), call)
        result = call.result
        if not (isinstance(result, Instance) and result.is_a(kind) and fields.items() <= result.fields.items()):
            raise Violation(results.WrongResult(shown(result), wanted, advice=advice), call)


def raises(subject: Run | Call, kind: str = "Exception", advice: str = "") -> None:
    """The last call raised an exception of the class with this name, or of a subclass."""
    for call in last_calls(subject):
        met = call.attempts[-1].met if call.attempts else None
        if not call.error:
            expected = None if kind == "Exception" else kind
            raise Violation(results.DidNotRaise(shown(call.result), expected, met, advice=advice), call)
        if not call.error.is_a(kind) and call.error.is_slip:
            raise Violation(results.CrashedInstead(kind, advice=advice), call)
        if not call.error.is_a(kind):
            raise Violation(results.WrongException(shown(call.error), kind, met, advice=advice), call)


def reports_status(subject: Run | Call, advice: str = "") -> None:
    """The last call raised, and the error or one of its causes names the last status, in its text or an attribute."""
    raises(subject, advice=advice)
    for call in last_calls(subject):
        if call.attempts and (status := call.attempts[-1].status) and not _mentions(call.error, status):
            raise Violation(results.StatusNotReported(status, shown(call.error), advice=advice), call)


def _mentions(error: Error | None, status: int) -> bool:
    if error is None:
        return False
    return str(status) in error.text or status in error.fields.values() or _mentions(error.cause, status)


def finishes_within(subject: Run | Call, seconds: float, advice: str = "") -> None:
    """No call took longer."""
    for call in every_call(subject):
        if call.elapsed > seconds + SLACK:
            raise Violation(results.Overran(call.elapsed, seconds, advice=advice), call.at + seconds)
