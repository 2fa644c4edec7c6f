"""What every failure has, and the failures that belong to no shared rule."""

from typing import ClassVar, Literal

from msgspec import Struct

from graders.model.phrases import Text

# All that a learner is told about a hidden run. "own" is a rule that the check's author wrote.
Rule = Literal[
    "own",
    "result",
    "raising",
    "no_exception",
    "request",
    "retrying",
    "stopping",
    "timeout",
    "patience",
    "deadline",
    "key",
    "waiting",
    "final_wait",
    "retry_after",
    "backoff",
    "jitter",
    "locking",
    "tasks",
    "ending",
    "limit",
]


class Failure(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True):
    rule: ClassVar[Rule] = "own"
    is_about_exception: ClassVar[bool] = False  # so its message begins with what the code raised
    advice: Text = ""  # the author's own words


class Assertion(Failure, frozen=True):
    """The check's own `assert` or `rules.fail`."""

    message: Text
    is_literal: bool = False  # it stands word for word in the check, so it holds nothing from the run


class RuleOnly(Failure, frozen=True):
    """Stands in for a failure whose numbers are withheld, or did not fit into the stored verdict."""

    broken: Rule


class Worded(Failure, frozen=True):
    """Format 1 stored sentences instead of facts."""

    message: str
    traceback: str = ""
