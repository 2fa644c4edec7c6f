"""Claim a job, grade it, store the verdict. Local processes and Celery both run this and nothing else."""

import logging
import os
import socket
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import msgspec
from sqlalchemy import bindparam, select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import sessionmaker

from course_app.course.loading import CourseReader
from course_app.grading.models import Submission
from course_app.grading.queue.jobs import LEASE, Claim, claim_next, finish, renew
from course_app.grading.queue.recovery import Cause, give_back, log_error
from course_app.grading.queue.versions import SERVED_VERSION, grading_version
from course_app.grading.queue.work import Grading, Run, SnippetRun, Work
from course_app.platform.settings import Settings
from course_app.platform.storage.database import open_database
from graders.grader import Grader
from graders.model.defects import UnknownExercise
from graders.model.verdict import Verdict
from graders.report.defects import explain_with_place
from graders.wire.limits import WALL_SECONDS

log = logging.getLogger(__name__)

# The engine ends every job well before this. A worker that has not is stuck, and loses its lease.
STUCK_SECONDS = 2 * WALL_SECONDS
_SUBMISSION = select(Submission.exercise, Submission.code).where(Submission.id == bindparam("id"))


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


class Worker:
    def __init__(
        self, settings: Settings, grader: Grader, announce: Callable[[int], object] = lambda job_id: None
    ) -> None:
        self.name = worker_name(os.getpid())
        self._grader, self._announce = grader, announce
        # If a power cut undoes a commit, the job is back in the queue and gets the same verdict.
        self._sessions = sessionmaker(open_database(settings.database_url, durable=False))
        self._reader = CourseReader(settings.course)
        self._read_course()
        self._refused_version: str | None = None
        self._holding: tuple[Claim, float] | None = None

    def work_once(self) -> bool:
        """Make one attempt at the next job. False means that there is nothing to do for now."""
        try:
            task = self._claim() or (self._claim() if self._catch_up() else None)
            if task:
                self._attempt(*task)
        except SQLAlchemyError as error:
            # A job that was claimed comes back when its lease runs out.
            log.error("database unavailable", extra={"cause": str(getattr(error, "orig", error))})
            return False
        return task is not None

    @property
    def has_other_course(self) -> bool:
        return self._refused_version is not None

    @contextmanager
    def keeping_leases(self) -> Iterator[None]:
        """Renew the lease of a slow job from a thread. Leases can then be short, and a dead worker soon noticed."""
        done = threading.Event()
        renewer = threading.Thread(target=self._renew_until, args=[done], name="leases", daemon=True)
        renewer.start()
        try:
            yield
        finally:
            done.set()
            renewer.join()

    def _claim(self) -> tuple[Claim, Work] | None:
        with self._sessions.begin() as session:
            if (claim := claim_next(session, self.name, self._version)) is None:
                return None
            if claim.request is not None:
                return claim, msgspec.json.decode(claim.request, type=Run)
            return claim, Grading(*session.connection().execute(_SUBMISSION, {"id": claim.submission_id}).one())

    def _attempt(self, claim: Claim, work: Work) -> None:
        self._holding = claim, time.monotonic()
        try:
            verdict, version = self._grade(work)
        except Exception:  # Whatever the learner's code does is a verdict, so this is ours and may pass.
            with self._sessions.begin() as session:
                give_back(session, claim, Cause.PLATFORM, traceback.format_exc())
            return
        finally:
            self._holding = None
        with self._sessions.begin() as session:
            if finish(session, claim, verdict, version) and verdict.status == "error":
                log_error(session, Cause.BROKEN_CHECK, explain_with_place(verdict.defect), self.name, claim)
        self._announce(claim.job_id)

    def _grade(self, work: Work) -> tuple[Verdict, str]:
        """The verdict, and the version of the exercise that gave it."""
        if isinstance(work, SnippetRun):
            scenarios = self._course.folder / work.scenarios if work.scenarios else None
            return self._grader.snippet(work.code, scenarios=scenarios, scenario=work.scenario), ""
        if work.exercise not in self._course.exercises:
            return Verdict.not_judged(UnknownExercise(work.exercise)), ""
        exercise = self._course.exercises[work.exercise].spec
        if isinstance(work, Grading):
            return self._grader.grade(exercise, work.code), exercise.version
        return self._grader.trial(exercise, work.code, check=work.check, faults=work.faults), exercise.version

    def _catch_up(self) -> bool:
        """If the served course has changed, see whether our files have too. True if they bring us level."""
        with self._sessions.begin() as session:
            served = session.scalar(SERVED_VERSION)
            if changed := served not in (None, self._version):
                self._read_course()
            refused = None if served == self._version else served
            if refused not in (None, self._refused_version):
                message = (
                    f"This worker has version {self._version} of the course and the server has {served}, so it grades "
                    "nothing. Give both the same files, and restart the server if its files have changed."
                )
                log_error(session, Cause.OTHER_COURSE, message, self.name)
        self._refused_version = refused
        return changed and not refused

    def _read_course(self) -> None:
        self._course = self._reader.read()
        self._version = grading_version(self._course)

    def _renew_until(self, done: threading.Event) -> None:
        interval = LEASE.total_seconds() / 4
        while not done.wait(interval):
            if (holding := self._holding) and interval < time.monotonic() - holding[1] < STUCK_SECONDS:
                with suppress(SQLAlchemyError), self._sessions.begin() as session:
                    renew(session, holding[0])
