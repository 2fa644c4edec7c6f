"""Follows a job while it is graded: counts its CPU time, stores its first failure, and sets it aside if it is slow."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session, sessionmaker

from course_app.grading.queue.jobs import Claim, must_make_way, store_first_failure
from graders.judge.observer import Observer
from graders.model.source import Language
from graders.model.verdict import Verdict

# Sound code takes a few milliseconds for each scenario, while an endless loop never leaves its first. So a job's
# allowance grows as it gets through scenarios, and a loop is recognised long before it reaches the CPU time limit.
FIRST_ALLOWANCE_SECONDS: dict[Language, float] = {"python": 0.06, "go": 0.6}  # Go is compiled first.
ALLOWANCE_PER_RUN_SECONDS = 0.03
MAX_ALLOWANCE_SECONDS = 2
# The observer uses the database no more often than this, so a quick job never pays for it.
INTERVAL_SECONDS = 0.09


class SetAside(BaseException):
    """Abandons the grading. The job will start again from its beginning, so its verdict is the same.

    It is not an Exception, so that it passes through the handlers in an author's checks.
    """


class JobObserver(Observer):
    def __init__(
        self,
        claim: Claim,
        sessions: sessionmaker[Session],
        job_changed: Callable[[int], object],
        language: Language = "python",
        workers_languages: Sequence[Language] = ("python",),
    ) -> None:
        self._claim, self._sessions, self._job_changed = claim, sessions, job_changed
        self._languages = workers_languages  # It makes way only for a job that its worker can take.
        self.cpu_seconds = 0.0
        self._allowance = FIRST_ALLOWANCE_SECONDS[language]
        self._is_set_aside = False
        self._unstored_failure: Verdict | None = None
        self._quiet_until = time.monotonic() + INTERVAL_SECONDS

    def run_began(self) -> None:
        self._allowance = min(self._allowance + ALLOWANCE_PER_RUN_SECONDS, MAX_ALLOWANCE_SECONDS)

    def first_failure(self, so_far: Verdict) -> None:
        if self._claim.regrade_id is None:  # Nobody is watching a regrade.
            self._unstored_failure = so_far

    def cpu_used(self, seconds: float) -> None:
        self.cpu_seconds = seconds
        is_slow = seconds > self._allowance
        if (is_slow or self._unstored_failure) and not self._is_set_aside and time.monotonic() > self._quiet_until:
            self._consult_queue(is_slow)
        if self._is_set_aside:  # It is raised at every call, so no verdict comes out even if a check catches it.
            raise SetAside

    def _consult_queue(self, is_slow: bool) -> None:
        self._quiet_until = time.monotonic() + INTERVAL_SECONDS
        with suppress(SQLAlchemyError):  # Neither step is needed for the verdict, so grading goes on in an outage.
            self._store_failure()
            with self._sessions.begin() as session:
                self._is_set_aside = is_slow and must_make_way(session, self._claim, self._languages)

    def _store_failure(self) -> None:
        so_far, self._unstored_failure = self._unstored_failure, None
        if so_far:
            with self._sessions.begin() as session:
                store_first_failure(session, self._claim, so_far)
            self._job_changed(self._claim.job_id)
