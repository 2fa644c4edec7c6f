"""Asks the judge for one step of the database or the store, and blocks until that step has been taken."""

import itertools
from typing import Any

from graders.runtimes.python.simulator.scheduler import scheduler
from graders.wire.messages import Answer, Ask, Query, QueryAnswer

new_ticket = itertools.count().__next__
_answers: dict[int, Answer | QueryAnswer] = {}


def _keep(answer: Answer | QueryAnswer) -> None:
    _answers[answer.ticket] = answer


scheduler.handlers.update({Answer: _keep, QueryAnswer: _keep})


def ask(question: Ask | Query) -> Any:
    ticket = question.ticket
    scheduler.link.report(question)
    scheduler.wait(lambda: ticket in _answers)
    return _answers.pop(ticket)
