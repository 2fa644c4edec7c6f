"""Plays one case under many schedules, and reports the shortest that fails."""

import random
from collections.abc import Callable, Iterator

from graders.authoring.checks import Case, Check
from graders.authoring.record import Run
from graders.authoring.violations import Violation
from graders.judge.plan import perform
from graders.judge.races.orders import distinct_orders
from graders.judge.races.schedule import Schedule
from graders.judge.races.stage import RaceStage
from graders.judge.submission import Submission

MOST_ORDERS, MOST_CRASH_POINTS = 200, 60
MOST_RUNS_AFTER_FAILURE = 20  # They only look for a shorter one.
Play = Callable[[Schedule], RaceStage]


def _orders(play: Play) -> Iterator[RaceStage]:
    """A writer that waits for the lock cannot tell a short transaction from a single step.

    So transactions are split only once some run has shown a writer that would fail instead of waiting.
    """
    for splits_transactions in (False, True):
        for schedule in distinct_orders(splits_transactions):
            yield (stage := play(schedule))
            can_tell = stage.database and stage.database.saw_impatient_writer and stage.callers_overlapped
            if can_tell and not splits_transactions:
                break
        else:
            return


def _crashes(play: Play, seed: str) -> Iterator[RaceStage]:
    yield (undisturbed := play(Schedule()))
    points = list(undisturbed.crash_points.values())
    for point in sorted(random.Random(seed).sample(points, min(len(points), MOST_CRASH_POINTS))):
        yield play(Schedule(kill_after=point))


def explore(submission: Submission, check: Check, case: Case, seed: str, judge: Callable[[Case, Run], None]) -> Run:
    """A typical run if all pass. Otherwise raises the Violation of the shortest failing one."""
    failures: list[tuple[Violation, Run]] = []
    stuck = False

    def play(schedule: Schedule) -> RaceStage:
        nonlocal stuck
        stage = RaceStage(submission, check, case, seed, schedule)
        stage.run.clients.append(stage.run)
        try:
            perform(stage, case.calls or [])
            stage.record_final_state()
            judge(case, stage.run)
        except Violation as violation:
            failures.append((violation, stage.run))
            stuck = not stage.finished
        return stage

    runs, most_runs = [], MOST_ORDERS
    for stage in _crashes(play, seed) if check.crashes else _orders(play):
        runs.append(stage.run)
        if failures:
            most_runs = min(most_runs, len(runs) + MOST_RUNS_AFTER_FAILURE)
        # A run that never ends is costly to repeat, and code that fails undisturbed needs no race to show it.
        if stuck or (failures and len(runs) == 1) or len(runs) == most_runs:
            break
    if not failures:
        return runs[len(runs) // 2]
    violation, run = min(failures, key=lambda failure: len(failure[1].steps))
    violation.run = run
    raise violation
