"""Tries code of unknown policy against every fault on every attempt, by the rules that hold for any client."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, get_args

from msgspec.structs import replace

from graders.authoring import catalogue
from graders.authoring.record import Call, Request, Run
from graders.authoring.violations import Violation
from graders.model.failures.attempts import NoRequest
from graders.model.failures.endings import EndlessWait
from graders.model.failures.waiting import InStep
from graders.rules import exchanges, keys, waits
from graders.steps import Entry, Step, http_date

Rule = Literal["timeout", "gives_up", "idempotency_key", "retry_after", "jitter"]
PLAIN_FAULTS: tuple[Step, ...] = (*catalogue.errors((503, 500, 502, 504, 408, 429)), *catalogue.NETWORK_FAULTS)
FAULTS = (*PLAIN_FAULTS, *(catalogue.error(s, retry_after=wait) for wait in (30, http_date(30)) for s in (429, 503)))
MOST_REQUESTS, MOST_ATTEMPTS = 5, 10  # that meet every fault: different requests of a call, and attempts at each
ATTEMPTS_IF_ENDLESS = 3
CLIENTS = 8  # that must all wait alike before jitter counts as missing
_NEED_A_KEY, _NOT_ACTED_ON = ("POST", "PATCH"), (408, 429)


def _repeats(before: Request, after: Request) -> bool:
    is_known = before.method and after.method
    return before.host == after.host and not (is_known and (before.method, before.path) != (after.method, after.path))


class Survey:
    def __init__(self, record: Callable[[list[Entry], int], Run], success: Entry, timeout: float | None) -> None:
        """`record` plays one call against a script, with a seed."""
        self.record, self.success, self.timeout = record, success, timeout
        self.found: dict[Rule, Violation] = {}

    def findings(self, healthy: Run) -> dict[Rule, Violation]:
        """For each broken rule, the first scenario that shows it. The short ones come first."""
        if not healthy.attempts:
            raise Violation(NoRequest())
        for earlier in range(min(len(healthy.attempts), MOST_REQUESTS)):
            self._try_request(earlier)
        return {rule: self.found[rule] for rule in get_args(Rule) if rule in self.found}

    def _try_request(self, earlier: int) -> None:
        """So many requests succeed before the one that meets the faults."""
        retried = [fault for fault in FAULTS if len(self._play(earlier, [fault])[1].attempts) > 1]
        if not retried:
            return
        attempts = [self._attempts_until_giving_up(earlier, fault) for fault in retried]
        for before in range(1, min(attempts[0], MOST_ATTEMPTS)):
            for fault in FAULTS:
                self._play(earlier, [*[retried[0]] * before, fault])
        for fault, made in zip(retried, attempts, strict=True):
            if fault in PLAIN_FAULTS and "jitter" not in self.found:
                self._compare_waits(earlier, [fault] * min(made - 1, MOST_ATTEMPTS))

    def _attempts_until_giving_up(self, earlier: int, fault: Step) -> int:
        if "gives_up" not in self.found:  # It takes long to show, so once is enough.
            made = len(self._play(earlier, [fault], recovers=False)[1].attempts)
        return ATTEMPTS_IF_ENDLESS if "gives_up" in self.found else made

    def _compare_waits(self, earlier: int, faults: list[Step]) -> None:
        run, first = self._play(earlier, faults)
        if first.waits and all(self._play(earlier, faults, seed)[1].waits == first.waits for seed in range(1, CLIENTS)):
            before, retry = first.attempts[:2]
            with self._rule("jitter", run):
                raise Violation(InStep(retry.number, before.met, CLIENTS, first.waits[0]), retry)

    def _play(self, earlier: int, faults: list[Step], seed: int = 0, *, recovers: bool = True) -> tuple[Run, Call]:
        """Judges the run. Returns it, and its call with only the attempts at the request that met the faults."""
        try:
            run = self.record([*[self.success] * earlier, *faults, *[self.success] * recovers], seed)
        except Violation as ending:
            assert ending.run is not None
            run = ending.run
            self.found.setdefault("timeout" if isinstance(ending.failure, EndlessWait) else "gives_up", ending)
        met = run.attempts[earlier : earlier + len(faults) + 1 if recovers else None]
        count = next((index for index in range(1, len(met)) if not _repeats(met[index - 1], met[index])), len(met))
        made = replace(run.calls[-1], attempts=met[:count])
        if self.timeout is not None:
            with self._rule("timeout", run):
                exchanges.times_out(run, within=self.timeout)
        with self._rule("retry_after", run):
            waits.honours_retry_after(made)
        with self._rule("idempotency_key", run):
            if any(each.method in _NEED_A_KEY and each.status not in _NOT_ACTED_ON for each in made.requests[:-1]):
                keys.only_key(made)
        return run, made

    @contextmanager
    def _rule(self, rule: Rule, run: Run) -> Iterator[None]:
        try:
            yield
        except Violation as violation:
            violation.run = run
            self.found.setdefault(rule, violation)
