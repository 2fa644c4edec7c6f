"""Plays a run again for each place where one of its overlapping threads could be stopped while the others run.

One such stop is all that it takes to get between a check and the act that relies on it.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator

from graders.authoring.record import Run
from graders.wire.messages import Preemption

TWINS_TRIED = 2  # of calls that begin together with the same arguments, and so run the same lines
# The search ends after so many calls and attempts. Time would not do, since a verdict must not depend on it.
MOST_EVENTS = 3000


def interleavings(run: Run, record: Callable[[Preemption], Run]) -> Iterator[Run]:
    """Yields nothing if no calls overlapped on threads. The calls take turns, so that a limit is fair to each."""
    overlapping = frozenset(run.overlapping)
    waiting, events = deque((call, 0) for call in _distinct(run)), 0
    while waiting and events < MOST_EVENTS:
        call, point = waiting.popleft()
        yield (again := record(Preemption(overlapping, call, point)))
        events += len(again.calls) + len(again.attempts)
        if again.preempted_line is not None:
            waiting.append((call, point + 1))


def _distinct(run: Run) -> Iterator[int]:
    seen: Counter[object] = Counter()
    for index in sorted(index for index, contended in run.overlapping.items() if contended):
        call = run.calls[index]
        seen[kind := (call.label, call.at)] += 1
        if seen[kind] <= TWINS_TRIED:
            yield index
