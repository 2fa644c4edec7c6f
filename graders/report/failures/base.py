"""Where each kind of failure registers its sentences, and those of the failures that belong to no shared rule."""

from collections.abc import Callable
from typing import Any, TypeVar

from graders.model.failures import Assertion, Failure, Rule, RuleOnly, Worded
from graders.words.templates import Template, translatable

F = TypeVar("F", bound=Failure)
NEW_LINE = "\n"  # Between two sentences, it starts a new line.
WORDINGS: dict[type[Failure], tuple[Template | Callable[[Any], Template | None], ...]] = {}


def word(kind: type[F], *sentences: Template | Callable[[F], Template | None]) -> None:
    """Where a sentence depends on the facts, give a function that picks its template, or None to leave it out."""
    WORDINGS[kind] = sentences


def templates(failure: Failure) -> list[Template]:
    picked = (each(failure) if callable(each) else each for each in WORDINGS[type(failure)])
    return [template for template in picked if template]


_RULES: dict[Rule, str] = {
    "own": translatable("Your code broke the rule that this check's title names."),
    "result": translatable("Your code did not give the right result."),
    "raising": translatable("Your code did not raise the exception that the task asks for."),
    "no_exception": translatable("Your code raised an exception where it should not."),
    "request": translatable("Your code did not send the request that the task asks for."),
    "retrying": translatable("Your code stopped where it should try again."),
    "stopping": translatable("Your code made an attempt where it should stop."),
    "timeout": translatable("Your code waited too long on a silent server."),
    "patience": translatable("Your code gave up on a healthy server too soon."),
    "deadline": translatable("Your code did not finish by its deadline."),
    "key": translatable("Your code did not send one Idempotency-Key for each call, the same on every attempt."),
    "waiting": translatable("Your code did not wait as the task asks before a retry."),
    "final_wait": translatable("Your code waited after its last attempt."),
    "retry_after": translatable("Your code did not obey Retry-After."),
    "backoff": translatable("The waits did not grow as the task asks."),
    "jitter": translatable("The waits were not random enough to spread a crowd."),
    "locking": translatable("Your code did not take or release its lock at the right time."),
    "tasks": translatable("A task was not sent, kept or logged as it should be."),
    "ending": translatable("Your code did not come to an end."),
    "limit": translatable("Your code reached one of the sandbox's limits."),
}

word(Assertion, lambda failure: "{message}" if failure.message else _RULES["own"])
word(Worded, "{message}")
word(RuleOnly, lambda failure: _RULES[failure.broken])
