"""Whatever a sandbox says, the judge ends with a verdict or a named limit, never with a fault of its own."""

from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json, msgpack

from graders import URL, call, check, cut, drip, refuse, reply, reset, rules, silence, stall_connect, together
from graders.judge.clock import Clock
from graders.judge.connection import Connection
from graders.judge.examiner import CheckExaminer
from graders.judge.observer import Observer
from graders.judge.server import FakeServer
from graders.judge.submission import Submission
from graders.wire import messages
from graders.wire.limits import LimitReached
from graders.wire.offer import NO_OFFER
from graders.wire.values import pack, unpack

GET = b"GET /a?b=c HTTP/1.1\r\nHost: x\r\n\r\n"
POST = b"POST / HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n"

scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(scalars, inner))
tags = st.sampled_from(["list", "tuple", "set", "dict", "int", "object", "file", "handle", "x"])
wire_scalars = st.none() | st.integers(-(2**63), 2**63) | st.text(max_size=5) | st.binary(max_size=5)
packed = st.recursive(
    wire_scalars, lambda inner: st.builds(lambda t, rest: [t, *rest], tags, st.lists(inner, max_size=4))
)
errors = st.sampled_from(["SyntaxError", "ModuleNotFoundError", "KeyError", "CancelledError"]).flatmap(
    lambda kind: st.builds(
        lambda field, value: ["object", ["tuple", kind], "text", ["dict", field, value]],
        st.sampled_from(["msg", "lineno", "name"]),
        wire_scalars | st.just("invalid character U+FFFFF"),
    )
)
small, lines = st.integers(-1, 2), st.none() | st.integers(0, 9)
http = st.sampled_from([GET, POST, GET + GET, GET[:9], POST[:60]]) | st.binary(max_size=20)
letters = st.builds(
    lambda kind, rest: [[], [], ["tuple", kind, *rest]],
    st.sampled_from(["ask", "returned", "raised", "lent"]),
    st.lists(packed | st.sampled_from(["call", "get", ["yours", 0]]), max_size=3),
)
actions = st.one_of(
    st.builds(messages.Connect, small, small, lines, st.booleans()),
    st.builds(messages.Slept, st.integers(-5, 2**63) | small),
    st.builds(messages.Send, small, http, small, lines),
    st.builds(messages.Close, small),
    st.builds(messages.Output, st.text(max_size=5)),
    st.builds(messages.Loaded, small),
    st.builds(messages.Parcel, small, packed | letters),
    st.builds(messages.Returned, small, packed),
    st.builds(
        messages.Raised,
        small,
        errors | packed,
        st.lists(errors, max_size=1),
        st.lists(st.tuples(lines, st.text(max_size=3)), max_size=2),
    ),
    st.builds(messages.Ask, small, small, st.text(max_size=3), packed, lines),
    st.builds(messages.Missing, st.text(max_size=3), st.lists(st.text(max_size=3), max_size=2)),
)
yields = st.builds(
    messages.Yield,
    st.lists(actions, max_size=4),
    st.none() | st.integers(-5, 2**63),
    st.lists(small, max_size=3),
    small,
)
STEPS = [reply(503, headers={"Retry-After": 2}), cut(reply(json=12)), refuse(), drip(reply(json=1), every=1), reset()]


@check(server=[*STEPS, stall_connect(), silence()], calls=[together(call(URL), call(URL)), call(URL)])
def uses_every_rule(run):
    rules.times_out(run, within=1)
    rules.honours_retry_after(run)
    rules.no_final_wait(run)
    rules.attempts(run, 2)
    rules.returns(run, "unreachable")


class ScriptedChild:
    def __init__(self, conversation):
        self.messages = iter(conversation)

    def exchange(self, turn, decoder):
        msgpack.encode(turn)
        for message in self.messages:
            return decoder.decode(msgpack.encode(message))
        raise LimitReached("exit")


@settings(max_examples=300)
@given(st.lists(yields, max_size=8))
def test_any_conversation_ends_in_a_failed_verdict(conversation):
    opening = messages.Yield(
        [messages.Loaded(0), messages.Loaded(1), messages.Connect(0, 0, 1), messages.Send(0, GET, 0, 1)], 0, [0], 1
    )
    sandboxes = SimpleNamespace(offer=NO_OFFER, take=lambda budget: ScriptedChild([opening, *conversation]))
    submission = Submission(sandboxes, "line\n" * 3, "solve", Path(__file__), Observer())
    verdict = CheckExaminer(submission).examine([uses_every_rule], Observer())
    assert verdict.status == "failed", verdict.defect
    assert b"\\u0000" not in json.encode(verdict)


@given(values)
def test_plain_values_cross_unchanged(value):
    assert unpack(msgpack.decode(msgpack.encode(pack(value)))) == value


@settings(max_examples=300)
@given(packed)
def test_a_malformed_value_is_refused_by_name(data):
    with suppress(LimitReached):
        assert isinstance(repr(unpack(data)), str)


def received(pieces):
    server = FakeServer(reply(), Clock(), Path(__file__))
    connection = Connection(server)
    for piece in pieces:
        connection.receive(piece)
    return [(request.method, request.target, request.body) for request in server.attempts], connection.outbox


@given(st.lists(st.integers(0, len(POST)), max_size=6))
def test_a_request_reads_the_same_however_it_is_split(cuts):
    edges = [0, *sorted(cuts), len(POST)]
    requests, _ = received(POST[start:end] for start, end in pairwise(edges))
    assert requests == [("POST", "/", b"{}")]


@settings(max_examples=300)
@given(st.integers(0, len(POST)), st.integers(0, 9), st.binary(max_size=12))
def test_a_damaged_request_gets_at_most_one_answer(start, length, damage):
    requests, outbox = received([POST[:start], damage, POST[start + length :]])
    answers = [piece[:12] for piece, _, _ in outbox if isinstance(piece, bytes)]
    assert answers == [b"HTTP/1.1 400" if method == "?" else b"HTTP/1.1 200" for method, _, _ in requests]
    assert len(answers) <= 1
