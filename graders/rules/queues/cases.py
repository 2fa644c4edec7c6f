"""A queue's first rows, and a receiver that answers each task by its own script."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from graders.authoring.calls import Plan
from graders.authoring.checks import Case, case, chance
from graders.authoring.messages.recording import sentence
from graders.authoring.record import Request
from graders.rules.keys import key_of
from graders.steps import Step, reply
from graders.words.templates import translatable

TaskState = Literal["pending", "running", "done", "failed"]


class Task:
    """A row that is there at the start. Its attempts meet `answers` in turn, and the last of them repeats."""

    def __init__(
        self,
        *answers: Step,
        state: TaskState = "pending",
        attempts: int = 0,
        due_in: float = -1,
        payload: str | None = None,
    ) -> None:
        self.answers = answers or (reply(200),)
        self.state, self.attempts, self.due_in, self.payload = state, attempts, due_in, payload


class Receiver:
    """Acts once for each key, whatever its sender comes to hear, and on every request that has none."""

    def __init__(self, answers: dict[bytes, Sequence[Step]]) -> None:
        self.answers, self.received, self.keys = answers, Counter[bytes](), set[str]()

    def __call__(self, request: Request) -> Step:
        if not (key := key_of(request)) or key not in self.keys:
            # Translators: what the server did, on a timeline. {payload} is the body of the request.
            request.effect(sentence(translatable("acted on {payload}"), payload=request.body.decode(errors="replace")))
        self.keys.add(key)
        self.received[request.body] += 1
        answers = self.answers.get(request.body, [reply(400)])
        return answers[min(self.received[request.body], len(answers)) - 1]


def failed_attempts(state: TaskState, attempts: int) -> list[int]:
    """The numbers that the error log must hold."""
    return list(range(1, attempts + (state in ("pending", "failed"))))


def queue_case(calls: "Plan | None", outage: Step | None, *tasks: Task, with_keys: bool) -> Case:
    rows, answers = [], dict[bytes, Sequence[Step]]()
    for number, task in enumerate(tasks, 1):
        payload = f"event {number}" if task.payload is None else task.payload
        answers[payload.encode()] = task.answers
        text = payload.replace("'", "''")
        rows.append(
            "INSERT INTO tasks (id, payload, state, attempts, run_at) "
            f"VALUES ({number}, '{text}', '{task.state}', {task.attempts}, unixepoch() + {task.due_in});"
        )
        if with_keys:
            key = chance(f"key of task {number}").randbytes(16).hex()
            rows.append(f"INSERT INTO task_keys VALUES ({number}, '{key}');")
        for attempt in failed_attempts(task.state, task.attempts):
            rows.append(f"INSERT INTO errors VALUES ({number}, {attempt}, 'An earlier error');")
    return case(server=[outage, Receiver(answers)] if outage else Receiver(answers), calls=calls).with_rows(
        "".join(rows)
    )
