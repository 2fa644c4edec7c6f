"""A race is explained from the step that broke the rule, and only by steps that can have caused it."""

import pytest

from graders.model.events import StepEvent, Timeline
from graders.report.race_remarks import explain_race


def step(lane, kind, detail="", rows=1, **facts):
    return StepEvent(lane, 0, kind, rows, "tasks", detail, **facts)


def explained(*steps, broke=-1):
    return " ".join(explain_race(Timeline("check", 0, steps=steps, broke_step=broke % len(steps))))


def look(lane):
    return step(lane, "read", "SELECT id", found="(1,)")


def test_of_several_reads_the_one_that_both_callers_relied_on_is_named():
    told = explained(
        *(look("A"), look("B"), step("B", "updated"), step("B", "committed")),
        *(step("A", "updated"), step("A", "committed"), step("A", "read", "SELECT payload")),
        *(step("B", "deleted"), step("B", "committed"), step("A", "sent")),
    )
    assert "A read 1 row, B updated 1 row, A updated 1 row." in told and "(SELECT id)" in told


def test_a_change_that_was_committed_only_after_the_read_makes_it_stale():
    told = explained(step("B", "updated"), look("A"), step("B", "committed"), step("A", "sent"))
    assert "in this order: B updated 1 row, A read 1 row, A sent" in told


@pytest.mark.parametrize(
    "steps",
    [
        (look("A"), step("B", "updated"), step("B", "rolled_back"), step("A", "updated")),
        (look("A"), step("B", "updated"), step("B", "committed"), look("A"), step("A", "updated")),
        (look("C"), step("B", "updated"), step("C", "updated"), look("A"), step("A", "updated")),
    ],
    ids=["rolled back", "read again", "another caller's read"],
)
def test_a_harmless_read_is_not_called_stale(steps):
    told = explained(*steps)
    assert "could not rely" not in told and "Its last read (SELECT id) found (1,)." in told


def test_the_step_is_given_with_its_values_and_a_later_death_of_its_caller():
    told = explained(step("A", "inserted", "INSERT ?", values="'k1'"), step("A", "killed"), broke=0)
    assert "A inserted (INSERT ?). Its values were 'k1'." in told and "A was killed just after" in told


def test_a_write_that_changed_nothing_is_pointed_out():
    assert "changed nothing: A updated no row" in explained(step("A", "updated", rows=0), step("A", "sent"))


def test_a_read_after_somebody_elses_change_is_pointed_out():
    told = explained(step("A", "updated"), step("A", "committed"), step("B", "updated"), look("A"))
    assert "another caller ran: B updated 1 row" in told
