"""Plays one case under many schedules, and reports the shortest that fails."""

import heapq
import random
from collections.abc import Callable, Iterator

from graders.authoring.checks import Case, Check
from graders.authoring.record import Run
from graders.authoring.violations import Violation
from graders.judge.plan import perform
from graders.judge.races.stage import RaceStage, Schedule
from graders.judge.submission import Submission

MOST_ORDERS, MOST_CRASH_POINTS = 40, 60
Play = Callable[[Schedule], RaceStage]


def _orders(play: Play, chance: random.Random) -> Iterator[RaceStage]:
    """Every order if there are few. Otherwise those with the fewest switches first, and a sample of the rest."""
    frontier: list[tuple[int, float, tuple[int, ...]]] = [(0, 0.0, ())]
    for _ in range(MOST_ORDERS):
        if not frontier:
            return
        switches, _, choices = heapq.heappop(frontier)
        yield (stage := play(Schedule(choices)))
        for point in range(len(choices), len(stage.options)):
            for other in range(1, stage.options[point]):
                branch = (*choices, *[0] * (point - len(choices)), other)
                heapq.heappush(frontier, (switches + 1, chance.random(), branch))


def _crashes(play: Play, chance: random.Random) -> Iterator[RaceStage]:
    yield (unharmed := play(Schedule()))
    points = range(1, unharmed.victim_steps + 1)
    for point in sorted(chance.sample(points, min(len(points), MOST_CRASH_POINTS))):
        yield play(Schedule(crash_after=point))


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

    runs = []
    for stage in (_crashes if check.crashes else _orders)(play, random.Random(seed)):
        runs.append(stage.run)
        # A run that never ends is costly to repeat, and code that fails undisturbed needs no race to show it.
        if stuck or (failures and len(runs) == 1):
            break
    if not failures:
        return runs[len(runs) // 2]
    violation, run = min(failures, key=lambda failure: len(failure[1].steps))
    violation.run = run
    raise violation
