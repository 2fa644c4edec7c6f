"""The rule that callers which overlap end as if one had come after the other."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from graders.authoring.race_steps import RaceStep
from graders.authoring.record import Call, Request, Run
from graders.authoring.violations import Violation, about
from graders.model.failures import races
from graders.model.kinds import READS, WRITES, StepKind
from graders.rules.calls import shown
from graders.rules.races import last_change, lasting_changes, rows, steps_of, unexpected_exception


class SerialModel:
    """What the callers share, and what each call must do when it runs alone. A subclass keeps its state on `self`."""

    def __init__(self, run: Run) -> None:
        self.run = run

    def judge_call(self, made: Call) -> Iterator[Request | None] | None:
        """Applies the call to the state, and fails if the call did anything else.

        If a call is not one atomic step, `yield` where other callers may come in between, or `yield request` where
        they may until that request has ended. The first part takes effect no later than the call's first request.
        A killed caller may stop at any `yield`. Unless it sent a request, it may also have done nothing at all.
        """
        raise NotImplementedError

    def judge_end(self) -> None:
        """Fails if the tables or the store differ from the state."""

    @classmethod
    def judge(cls, run: Run) -> None:
        """Passes if some order of the callers explains the run. Otherwise fails as the order of their steps does."""
        untried: list[tuple[int, ...]] = [()]
        failures: list[tuple[tuple[bool, int], Violation]] = []
        while untried:
            order = _Order(cls(run), untried.pop())
            try:
                return order.play()
            except Violation as violation:
                failures.append((order.plausibility, violation))
                untried += order.alternatives
        raise max(failures, key=lambda failure: failure[0])[1]

    def returns(self, made: Call, expected: object, advice: str = "", *, at: RaceStep | None = None) -> None:
        """The caller returned this, unless it was killed. `at` is the step to blame, if one is known."""
        if made.error:
            raise unexpected_exception(self.run, made)
        if made.outcome != "killed" and made.result != expected:
            wrong = races.WrongAnswer(made.lane, shown(made.result), shown(expected), False, advice=advice)
            raise Violation(wrong, at or made)

    def holds(self, table: str, columns: Sequence[str], expected: Iterable[tuple[Any, ...]], advice: str = "") -> None:
        """The table's committed rows are these, in any order."""
        found, wanted = Counter(rows(self.run, table, *columns)), Counter(expected)
        if found != wanted:
            unexpected, missing = (
                ", ".join(map(shown, part.elements())) or None for part in (found - wanted, wanted - found)
            )
            lost = next(
                (step for step in self.run.steps if step.left_open == "changes" and step.kind != "killed"), None
            )
            wrong = races.WrongRows(
                table, tuple(columns), unexpected, missing, lost.lane if lost else None, advice="" if lost else advice
            )
            raise Violation(wrong, lost or last_change(self.run, table) or self.run.calls[-1])

    def last_step(self, made: Call, kind: StepKind) -> RaceStep | None:
        return next((step for step in reversed(steps_of(self.run, made)) if step.kind == kind), None)

    def change(self, made: Call, subject: str) -> RaceStep | None:
        """The caller's last lasting change to this table or key."""
        return last_change(self.run, subject, by=made)


class _Caller:
    """A call, and where its next part may stand. The positions are indexes into Run.steps."""

    def __init__(self, model: SerialModel, made: Call, own: dict[int, RaceStep]) -> None:
        self.model, self.made, self.own = model, made, own
        self.parts = self._parts()
        self.may_stop = made.outcome == "killed" and not made.requests
        changes = lasting_changes(list(own.values()))
        uses = [index for index, step in own.items() if step.kind in READS or step.kind in WRITES]
        self.last_use = max(uses, default=max(own))
        self.earliest = min(own)
        self.latest = next((index for index, step in own.items() if step.kind == "sent"), max(own))
        self.likely = min(next((index for index, step in own.items() if step in changes), self.last_use), self.latest)

    def play_part(self) -> bool:
        """Whether the call has another part."""
        with about(self.made):
            awaited = next(self.parts, self)
        self.may_stop, self.latest = self.made.outcome == "killed", max(self.own)
        if isinstance(awaited, Request):
            later = (index for index, step in enumerate(self.model.run.steps) if step.at >= awaited.ended)
            self.earliest = min(max(self.earliest, next(later, self.latest)), self.latest)
            after = (index for index, step in self.own.items() if step.attempts_before >= awaited.number)
            self.likely = next((index for index in after if self.own[index].kind != "sent"), self.latest)
        else:
            self.likely = max(self.likely, self.last_use)
        return awaited is not self

    def _parts(self) -> Iterator[Request | None]:
        yield from self.model.judge_call(self.made) or ()


class _Order:
    """One order of the callers. It makes the given choices, and after those always the most likely one."""

    def __init__(self, model: SerialModel, choices: tuple[int, ...]) -> None:
        self.model, self.choices = model, choices
        self.chosen: list[int] = []
        self.alternatives: list[tuple[int, ...]] = []
        self.follows_the_steps = True
        steps: dict[int, dict[int, RaceStep]] = defaultdict(dict)
        for index, step in enumerate(model.run.steps):
            steps[step.call][index] = step
        self.waiting = [_Caller(model, model.run.calls[call], own) for call, own in steps.items()]

    @property
    def plausibility(self) -> tuple[bool, int]:
        return self.follows_the_steps, -len(self.waiting)

    def play(self) -> None:
        while self.waiting:
            horizon = min(caller.latest for caller in self.waiting)
            ready = sorted((each for each in self.waiting if each.earliest <= horizon), key=lambda each: each.likely)
            options = [(caller, False) for caller in ready] + [(caller, True) for caller in ready if caller.may_stop]
            caller, stops = options[self._choose(len(options))]
            self.follows_the_steps &= caller is ready[0]
            if stops or not caller.play_part():
                self.waiting.remove(caller)
        with about(None):
            self.model.judge_end()

    def _choose(self, options: int) -> int:
        if len(self.chosen) >= len(self.choices):
            self.alternatives += [(*self.chosen, other) for other in reversed(range(1, options))]
        self.chosen.append(self.choices[len(self.chosen)] if len(self.chosen) < len(self.choices) else 0)
        return self.chosen[-1]
