"""Code that a test calls by itself, where a check would have the judge ask a sandbox."""

from pathlib import Path

from graders.authoring.record import Call, Error
from graders.judge.submission import Submission
from graders.wire.values import Instance

MOST_CAUSES = 8


class OwnCode(Submission):
    """It has no source to send and no process to replace."""

    def __init__(self, path: Path) -> None:
        self.source, self.entry, self.provided, self.authored_path = "", None, (), path
        self.exchange = None
        self.was_replayed = self.needs_real_processes = False

    def replace_child(self) -> None:
        pass


def record_outcome(call: Call, result: object, error: BaseException | None) -> None:
    call.result, call.error = result, _described(error, MOST_CAUSES)
    call.outcome = "returned" if not call.error else "cancelled" if call.error.is_a("CancelledError") else "raised"


def _described(error: BaseException | None, causes: int) -> Error | None:
    if error is None or causes < 0:
        return None
    types = tuple(base.__name__ for base in type(error).__mro__[:-1])
    fields = {name: value for name, value in vars(error).items() if not name.startswith("_")}
    return Error(Instance(types, str(error), fields), _described(error.__cause__, causes - 1), [])
