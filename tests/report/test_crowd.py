from graders.report.crowd import load
from tests.report.timelines import attempt, timeline

IN_STEP = ((0, 1, 3, 7),) * 16


def test_a_crowd_in_step_is_shown_beside_a_flatter_one():
    shown = load(timeline(attempt(0), crowd=IN_STEP))
    assert sum(shown.yours) == 48
    assert max(shown.yours) == 16 > 2 * max(shown.jittered)
    assert "peaked at 16 within 0.1 s, 1 s into the run" in shown.text
    assert shown == load(timeline(attempt(0), crowd=IN_STEP))


def test_the_jittered_crowd_also_obeys_retry_after():
    shown = load(timeline(attempt(0, 429, retry_after=7), crowd=((0, 7),) * 16))
    assert not any(shown.jittered[: int(7 / shown.width)])


def test_a_crowd_that_never_waits_is_compared_with_one_that_does():
    shown = load(timeline(attempt(0), crowd=((0, 0, 0),) * 16))
    assert shown.yours[0] == 32 > max(shown.jittered)


def test_days_of_waiting_take_no_more_bars():
    assert len(load(timeline(attempt(0), crowd=((0, 500_000), (0,), ()))).yours) <= 80


def test_without_retries_there_is_no_load_to_show():
    assert load(timeline(attempt(0), crowd=((0,), (0,)))) is None


def test_jitter_still_looks_flatter_over_a_long_run():
    shown = load(timeline(attempt(0), crowd=((0, 1, 3, 7, 15, 31, 61, 91),) * 20))
    assert max(shown.yours) == 20 > 3 * max(shown.jittered)
