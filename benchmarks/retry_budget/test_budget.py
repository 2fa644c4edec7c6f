"""Forty tests of the kinds that an instructor writes. The benchmark also runs them with a larger SIZE."""

import unittest
from itertools import islice

import pytest
from solution import Budget, Spent, waits

SIZE = 1


@pytest.fixture
def budget():
    return Budget(per=2, most=3)


@pytest.mark.parametrize("calls", range(18 * SIZE))
def test_saves_up_retries(budget, calls):
    for _ in range(calls % 9):
        budget.note_call()
    assert budget.retries == min(calls % 9 // 2, 3)


@pytest.mark.parametrize("start", range(1, 18 * SIZE + 1))
def test_waits_double_up_to_the_cap(start):
    assert list(islice(waits(start / 10, 5), 3)) == pytest.approx([min(start / 10 * n, 5) for n in (1, 2, 4)])


def test_a_retry_runs_the_action(budget):
    budget.note_call()
    budget.note_call()
    assert budget.retry(lambda: "done") == "done"


def test_an_empty_budget_refuses(budget):
    with pytest.raises(Spent, match="no retry"):
        budget.retry(print)


class SettingsTest(unittest.TestCase):
    def test_starts_empty(self):
        self.assertEqual(Budget(1, 1).retries, 0)

    def test_refuses_a_rate_below_one(self):
        with self.assertRaises(ValueError):
            Budget(0, 1)
