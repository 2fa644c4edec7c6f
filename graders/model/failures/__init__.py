"""Why a check failed. Each kind is a class that holds the numbers, and graders.report has its sentences.

Stored verdicts name these classes and their fields. After a release, add to them but rename nothing.
"""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

from graders.model.failures import attempts, compiling, endings, races, results, tasks, tests, waiting
from graders.model.failures.base import Assertion, Failure, Rule, RuleOnly, Worded

__all__ = [
    "KINDS",
    "AnyFailure",
    "Assertion",
    "Failure",
    "Rule",
    "RuleOnly",
    "Worded",
    "attempts",
    "compiling",
    "endings",
    "races",
    "results",
    "tasks",
    "tests",
    "waiting",
]

KINDS = tuple(Failure.__subclasses__())
if TYPE_CHECKING:
    AnyFailure = Failure
else:
    AnyFailure = reduce(or_, KINDS)  # the decoder needs every kind named
