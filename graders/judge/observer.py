"""How a caller follows a submission while it is graded."""

from graders.model.verdict import Verdict


class Observer:
    """Does nothing. A subclass may raise from any method, which abandons the submission and reaches the caller."""

    def cpu_used(self, seconds: float) -> None:
        """The submission's CPU time so far, with any time that it has spent blocked in a system call.

        Called several times a second, and once more when it has been graded.
        """

    def run_began(self) -> None:
        """The code has been started on another scenario, so it was not stuck in the one before."""

    def first_failure(self, so_far: Verdict) -> None:
        """A check has failed and others have yet to run. `so_far` holds the checks up to that one."""
