import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from graders.model.events import CallEvent, MarkEvent, PrintEvent, StepEvent
from graders.report.folding import LONGEST_UNFOLDED
from graders.report.quantities import seconds
from graders.report.story import tell
from tests.report.timelines import attempt, flood, timeline


def words(history):
    return [line.text for line in tell(history)]


def test_a_run_is_told_event_by_event():
    history = timeline(
        attempt(0, 429, retry_after=7),
        attempt(0.4, outcome="timeout", took=5),
        attempt(6, outcome="refused"),
        attempt(6, 201, effect="charged 500"),
        marks=(MarkEvent(5, "authors", "deadline"),),
        broke_at=0.4,
        broke_attempt=1,
    )
    assert words(history) == [
        "Called fetch()",
        "Attempt 1 (GET /stock) got 429. Retry-After asked for 7 s.",
        "Waited 0.4 s.",
        "Attempt 2 (GET /stock) timed out, waiting for an answer. That took 5 s.",
        "The rule broke here.",
        "Deadline.",
        "Waited 0.6 s.",
        "Attempt 3 could not connect: refused.",
        "Attempt 4 (GET /stock) got 201. Effect on the server: charged 500.",
        "Returned 3",
    ]


def test_prints_keep_their_place_among_attempts_of_one_instant():
    prints = (
        PrintEvent(0, "first", 0),
        PrintEvent(0, "\n", 0),
        PrintEvent(0, "between\n", 1),
        PrintEvent(0, "last\n", 2),
    )
    story = tell(timeline(attempt(0), attempt(0), prints=prints))
    assert [line.kind for line in story] == ["call", "print", "attempt", "print", "attempt", "print", "end"]
    assert story[1].text == "Printed: first"


def test_calls_of_one_instant_stay_in_order_even_if_they_send_nothing():
    calls = tuple(CallEvent("get()", 0, 0, "raised", f"Error {number}") for number in range(3))
    story = tell(timeline(attempt(0, call=0), attempt(0, call=2), calls=calls))
    assert [line.kind for line in story] == ["call", "attempt", "end", "call", "end", "call", "attempt", "end"]


def test_a_sleep_after_the_last_attempt_is_told():
    assert words(timeline(attempt(0), end=16, outcome="raised", text="Oops"))[-2:] == ["Waited 16 s.", "Raised Oops"]


def test_time_spent_on_an_overlapping_request_is_no_wait():
    story = tell(timeline(attempt(0, took=10), attempt(1, took=1)))
    assert "wait" not in [line.kind for line in story]


def test_a_flood_is_folded_around_the_point_where_the_rule_broke():
    story = tell(flood(broke_attempt=500))
    broke = [line.kind for line in story].index("broke")
    assert len(story) < 30
    assert story[broke - 1].text.startswith("Attempt 501 ")
    assert story[8].text == "489 more attempts. No time passed. Outcomes: 503 (489)."


def test_a_race_is_told_in_the_order_of_its_steps():
    calls = (CallEvent("pay()", 0, 0, "returned", "1", "A"), CallEvent("pay()", 0, 0, "returned", "1", "B"))
    steps = (
        StepEvent("A", 0, "read"),
        StepEvent("B", 0, "read", values="'k'"),
        StepEvent("B", 0, "sent", attempt=0),
        StepEvent("A", 0, "returned", detail_text="1"),
    )
    assert words(
        timeline(attempt(0, 200, call=1), calls=calls, steps=steps, prints=(PrintEvent(0, "go", steps_before=2),))
    ) == [
        "A called pay()",
        "A read no row.",
        "B called pay()",
        "B read no row. Values: 'k'.",
        "Printed: go",
        "Attempt 1 by B (GET /stock) got 200.",
        "A returned 1.",
    ]


@given(st.lists(st.tuples(st.sampled_from([0, 0.5, 7200]), st.sampled_from([0, 3])), max_size=120))
def test_every_attempt_is_told_once_in_order_and_briefly(shape):
    attempts, now = [], 0
    for wait, took in shape:
        attempts.append(attempt(now + wait, took=took))
        now += wait + took
    story = tell(timeline(*attempts))
    told = [index for line in story for index in ((line.index,) if line.kind == "attempt" else line.attempts)]
    assert told == list(range(len(attempts)))
    assert [line.at for line in story] == sorted(line.at for line in story)
    assert len(story) <= LONGEST_UNFOLDED


@pytest.mark.parametrize(
    ("value", "text"), [(0, "0 s"), (0.004, "0.004 s"), (7.256, "7.26 s"), (90, "90 s"), (9000, "2.5 h")]
)
def test_lengths_of_time_read_naturally(value, text):
    assert seconds(value) == text


@pytest.mark.parametrize(("lane", "told"), [("", "Call 2: get()"), ("B", "Call 2: B called get()")])
def test_a_repeated_call_is_told_with_its_number(lane, told):
    [only] = timeline(attempt(0)).calls
    calls = tuple(replace(only, name="get", label="get()", lane=lane, number=number) for number in (1, 2))
    assert told in words(replace(timeline(attempt(0)), calls=calls))
