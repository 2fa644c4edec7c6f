import pytest

from graders.model.events import CallEvent, MarkEvent, StepEvent
from graders.model.failures import Assertion
from graders.model.failures.results import Overran, WrongResult
from graders.report import remarks
from tests.report.timelines import attempt, timeline


def charge(start, key=None):
    return attempt(start, 201, effect="charged 500", headers=f"Idempotency-Key: {key}\n" if key else "")


def diagnose(history, failure=Assertion("The author's own rule.")):  # noqa: B008 - it is immutable
    return remarks.diagnose(history, failure)


def steps(*told):
    return tuple(StepEvent(text[0], 0, text[2:], rows=int(text[2:] != "read"), subject="users") for text in told)


@pytest.mark.parametrize(
    ("history", "remark"),
    [
        (timeline(attempt(0, outcome="waiting"), outcome="unfinished"), "Attempt 1 was still waiting"),
        (timeline(charge(0), charge(1)), "Neither carried an Idempotency-Key"),
        (timeline(charge(0, "a"), charge(1, "b")), "Idempotency-Key headers differ"),
        (timeline(attempt(0), attempt(1, 200), crowd=((0, 1),) * 8), "8 of 8 clients retried at the same instant"),
        (timeline(attempt(0, 429, retry_after=7), attempt(0.4, 200)), "of 7 s, and your code came back after 0.4 s"),
        (timeline(attempt(0, 404), attempt(1, 404), outcome="raised"), "repeated a request that had got 404"),
        (
            timeline(attempt(0), attempt(1, outcome="reset"), outcome="raised"),
            "the first time that it met a reset connection",
        ),
        (timeline(attempt(0, 500)), "was a 500, and the call returned normally"),
        (timeline(attempt(0), end=8, outcome="raised"), "waited 8 s, and then raised"),
        (
            timeline(steps=steps("A read", "B read", "B inserted", "A inserted")),
            "in this order: A read no row, B inserted, A inserted.",
        ),
        (timeline(steps=steps("A inserted", "A killed")), "A was killed just after this step: A inserted."),
    ],
)
def test_a_habit_is_named_in_the_runs_own_numbers(history, remark):
    assert remark in diagnose(history)[-1]


def test_a_blameless_run_gets_only_its_recap():
    history = timeline(attempt(0, 429, retry_after=7), attempt(7), attempt(9), attempt(13, 200))
    assert diagnose(history) == [
        "Your code made 4 attempts and met a 429, a 503 (2 times), a 200. "
        "Between attempts it waited 7 s, 2 s, 4 s. It returned 3"
    ]


def test_the_call_in_which_the_rule_broke_is_the_one_explained():
    calls = tuple(CallEvent("get()", at, at, "returned", "3", name="get", number=at + 1) for at in range(3))
    history = timeline(*(attempt(at, 200, call=at) for at in range(3)), calls=calls, broke_at=1, broke_attempt=1)
    assert diagnose(history)[0].startswith("This is about call 2 of get(). Your code made 1 attempt")


def test_a_habit_is_named_only_if_it_can_explain_the_rule_that_broke():
    late = timeline(attempt(0, 404), attempt(1, 200, took=11), marks=(MarkEvent(10, "authors", "limit"),))
    assert "continued for 2 s" in diagnose(late, Overran(12, 10))[-1]
    assert len(diagnose(late, WrongResult("3", "4"))) == 1


def test_steps_that_change_nothing_are_not_called_a_race():
    told = diagnose(timeline(steps=steps("A read", "B read", "A inserted")))
    assert told == ["These were the last steps of A: A read no row, A inserted."]
