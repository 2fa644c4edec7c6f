"""Finds the orders of a race that can end differently, without playing those that cannot.

Each run shows which of its turns conflict. Wherever the later of two such turns could have come first, another run is
planned that lets it. This is partial-order reduction with source sets and sleep sets (here `CallerTurn.covered`), as in
"Optimal Dynamic Partial Order Reduction" by Abdulla, Aronis, Jonsson and Sagonas (2014).
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from graders.judge.races.schedule import CallerTurn, Resource, Schedule


class Fork:
    """A point at which several callers could go."""

    def __init__(self, first: CallerTurn) -> None:
        self.covered = list(first.covered)  # Each turn that has been played from here joins them.
        self.callers = {first.caller, *(turn.caller for turn in first.covered)}  # played, planned or covered


def distinct_orders(splits_transactions: bool) -> Iterator[Schedule]:
    """Play each schedule before you ask for the next. Those that reverse the fewest conflicts come first."""
    forks: dict[tuple[int, ...], Fork] = {}  # by the callers of the turns that lead to them
    plans = deque[tuple[int, ...]]([()])
    while plans:
        plan = plans.popleft()
        yield (schedule := Schedule(plan, tuple(forks[plan[:-1]].covered) if plan else (), splits_transactions))
        turns = list(takewhile(_is_new, schedule.turns))
        callers = tuple(turn.caller for turn in turns)
        if callers[: len(plan)] != plan:
            continue  # The code did not repeat itself, so this run says nothing about the others.
        for number, turn in enumerate(turns):
            if number >= len(plan) - 1 and len(turn.ready) > 1:
                forks.setdefault(callers[:number], Fork(turn)).covered.append(turn)
        for number, rivals in _reversals(turns):
            if (fork := forks.get(callers[:number])) and rivals and fork.callers.isdisjoint(rivals):
                fork.callers.add(rivals[0])
                plans.append((*callers[:number], rivals[0]))


def _is_new(turn: CallerTurn) -> bool:
    return all(turn.caller != other.caller for other in turn.covered)


def _reversals(turns: Sequence[CallerTurn]) -> Iterator[tuple[int, list[int]]]:
    """For each conflict that could go the other way: its first turn, and the callers that could go there instead.

    Time passes only when every caller waits, so turns at different times keep their order.
    """
    start = 0
    for _, group in groupby(turns, lambda turn: turn.at):
        instant = list(group)
        pasts: list[int] = []  # For each turn, a bit is set for every turn that must come before it.
        for later, (causes, conflicts) in enumerate(_predecessors(instant)):
            indirect = 0
            for number in causes | conflicts:
                indirect |= pasts[number]
            pasts.append(indirect | sum(1 << number for number in causes | conflicts))
            for first in sorted(number for number in conflicts - causes if not indirect >> number & 1):
                # A turn can take the place of `first` if it needs nothing from there on.
                free = [number for number in range(first + 1, later) if not pasts[number] >> first]
                free += [later] * (pasts[later] >> first == 1)
                yield start + first, [instant[n].caller for n in free if instant[n].caller in instant[first].ready]
        start += len(instant)


def _predecessors(turns: Sequence[CallerTurn]) -> Iterator[tuple[set[int], set[int]]]:
    """For each turn: those without which it could not be taken, and the latest that it conflicts with."""
    causes = defaultdict[int, set[int]](set)  # by caller
    writer: dict[Resource, int] = {}
    readers = defaultdict[Resource, set[int]](set)  # since that write
    for number, turn in enumerate(turns):
        for caller in set(turn.ready) - set(turns[number - 1].ready) if number else ():
            causes[caller].add(number - 1)
        conflicts = {writer[resource] for resource in turn.reads | turn.writes if resource in writer}
        yield causes[turn.caller], conflicts.union(*(readers[resource] for resource in turn.writes))
        causes[turn.caller] = {number}
        for resource in turn.reads:
            readers[resource].add(number)
        for resource in turn.writes:
            writer[resource], readers[resource] = number, set()
