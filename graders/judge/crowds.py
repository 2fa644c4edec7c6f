"""Records a crowd of clients, each as if it were a process of its own.

To be fast, they take turns in one real process, where each has its own module but all share the libraries. Code could
keep a counter there, and so differ from client to client in a way that separate processes never would. Such code does
not repeat itself: the same client, with the same seed, behaves differently when it is played again. Harmless code can
do that too, so it fails nothing. It only makes the judge pay for real processes, and the check then sees the truth.
"""

from collections.abc import Callable

from graders.authoring.record import Run
from graders.authoring.violations import Violation
from graders.judge.submission import Submission
from graders.model.text import printable

LARGE_CROWD = 10  # From here on a second replay costs little. Of smaller crowds, only the first gets one.
COMPARED_CHARACTERS = 4000


def record_crowd(submission: Submission, size: int, record_client: Callable[[int], Run]) -> list[Run]:
    if size == 1 or not submission.needs_real_processes:
        crowd = [record_client(client) for client in range(size)]
        if size == 1 or _is_independent(submission, crowd, record_client):
            return crowd
        submission.needs_real_processes = True
    crowd = []
    for client in range(size):
        submission.replace_child()
        crowd.append(record_client(client))
    return crowd


def _is_independent(submission: Submission, crowd: list[Run], record_client: Callable[[int], Run]) -> bool:
    first = _behaviour(crowd[0])
    if all(_behaviour(client) == first for client in crowd[1:]):
        return True
    # The last client comes again one place later, which shows a counter of any period. The first shows a slow one.
    replayed = [len(crowd) - 1, 0] if len(crowd) >= LARGE_CROWD or not submission.was_replayed else [len(crowd) - 1]
    submission.was_replayed = True
    try:
        return all(_behaviour(record_client(client)) == _behaviour(crowd[client]) for client in replayed)
    except Violation:
        return False


def _behaviour(run: Run) -> object:
    """All that a check can see of a client, with object addresses masked."""
    attempts = [(a.at, a.ended, a.host, a.method, a.target, a.fields, a.body) for a in run.attempts]
    calls = [(call.ended, printable(repr(call.error or call.result), COMPARED_CHARACTERS)) for call in run.calls]
    return attempts, calls, printable(run.output, COMPARED_CHARACTERS)
