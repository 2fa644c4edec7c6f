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
from sqlalchemy.orm import Session, sessionmaker

from course_app.grading.models import Submission
from course_app.grading.queue.engine_calls import grade_work
from course_app.grading.queue.job_observer import JobObserver, SetAside
from course_app.grading.queue.jobs import LEASE, Claim, claim_next, finish, renew, set_aside
from course_app.grading.queue.presence import forget_worker, record_presence
from course_app.grading.queue.recovery import ErrorCause, give_back, log_error
from course_app.grading.queue.turns import charge
from course_app.grading.queue.work import RunWork, SubmissionWork, Work
from course_app.grading.queue.worker_course import WorkerCourse
from course_app.grading.queue.worker_languages import WorkerLanguages
from course_app.platform.settings import Settings
from course_app.platform.signals import load_listeners
from course_app.platform.storage.database import open_database
from graders.grader import Grader
from graders.report.defects import explain_with_place
from graders.wire.limits import WALL_SECONDS

log = logging.getLogger(__name__)

# The engine ends every job well before this. A worker that takes longer is stuck, and stops renewing its leases.
STUCK_SECONDS = 2 * WALL_SECONDS
_SUBMISSION = select(Submission.exercise, Submission.code, Submission.language).where(Submission.id == bindparam("id"))


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


class Worker:
    """`job_changed` hears the id of each job that has a new result. The course is by default read from its folder."""

    def __init__(
        self,
        settings: Settings,
        grader: Grader,
        job_changed: Callable[[int], object] = lambda job_id: None,
        course: WorkerCourse | None = None,
    ) -> None:
        load_listeners()
        self.name = worker_name(os.getpid())
        self.course = course or WorkerCourse.from_folder(settings.course)
        self._grader, self._job_changed = grader, job_changed
        # If a power cut undoes a commit, the job is back in the queue and gets the same verdict.
        self._sessions = sessionmaker(open_database(settings.database_url, durable=False))
        self._grading: tuple[Claim, float] | None = None  # the job under way, and when it began
        self._languages = WorkerLanguages(self._build_ended)

    def work_once(self) -> bool:
        """Make one attempt at the next job. False means that there is nothing to do for now."""
        try:
            claimed = self._claim() or (self._claim() if self._follow_served_course() else None)
            if claimed:
                self._attempt(*claimed)
        except SQLAlchemyError as error:
            # A job that was claimed comes back when its lease runs out.
            log.error("database unavailable", extra={"cause": str(getattr(error, "orig", error))})
            return False
        return claimed is not None

    @contextmanager
    def keeping_leases(self) -> Iterator[None]:
        """A thread renews this worker's lease and its job's. So leases can be short, and a death is soon noticed."""
        done = threading.Event()
        renewer = threading.Thread(target=self._renew_until, args=[done], name="leases", daemon=True)
        self._renew_leases()
        renewer.start()
        try:
            yield
        finally:
            done.set()
            renewer.join()
            with suppress(SQLAlchemyError), self._sessions.begin() as session:
                forget_worker(session, self.name)

    def _claim(self) -> tuple[Claim, Work] | None:
        languages = self._languages.ready()
        with self._sessions.begin() as session:
            if (claim := claim_next(session, self.name, self.course.code.version, languages)) is None:
                return None
            if claim.request is not None:
                return claim, msgspec.json.decode(claim.request, type=RunWork)
            return claim, SubmissionWork(*session.connection().execute(_SUBMISSION, {"id": claim.submission_id}).one())

    def _attempt(self, claim: Claim, work: Work) -> None:
        observer = JobObserver(claim, self._sessions, self._job_changed, work.language, self._languages.ready())
        self._grading = claim, time.monotonic()
        try:
            verdict, version = grade_work(work, self.course.code, self._grader, observer)
        except SetAside:
            with self._ending(claim, observer) as session:
                set_aside(session, claim)
        except Exception:  # Whatever the learner's code does is a verdict, so this error is ours and worth a retry.
            with self._ending(claim, observer) as session:
                give_back(session, claim, ErrorCause.PLATFORM, traceback.format_exc())
        else:
            with self._ending(claim, observer) as session:
                if finish(session, claim, verdict, version) and verdict.status == "error":
                    log_error(session, ErrorCause.BROKEN_CHECK, explain_with_place(verdict.defect), self.name, claim)
            self._job_changed(claim.job_id)

    @contextmanager
    def _ending(self, claim: Claim, observer: JobObserver) -> Iterator[Session]:
        """The transaction that ends an attempt. It also charges the CPU time to the learner who asked for it."""
        self._grading = None
        with self._sessions.begin() as session:
            yield session
            if claim.user_id is not None and claim.regrade_id is None:
                charge(session, claim.user_id, observer.cpu_seconds)

    def _follow_served_course(self) -> bool:
        with self._sessions.begin() as session:
            if changed := self.course.follow_served(session, self.name):
                self._record_presence(session)
        return changed

    def _record_presence(self, session: Session) -> None:
        record_presence(session, self.name, self.course.code.version, self._languages.readiness())

    def _build_ended(self, failure: str | None) -> None:
        with suppress(SQLAlchemyError), self._sessions.begin() as session:
            self._record_presence(session)
            if failure:
                log_error(session, ErrorCause.PLATFORM, failure, self.name)

    def _renew_until(self, done: threading.Event) -> None:
        while not done.wait(LEASE.total_seconds() / 4):
            self._renew_leases()

    def _renew_leases(self) -> None:
        grading = self._grading
        if grading and time.monotonic() - grading[1] > STUCK_SECONDS:
            return
        with suppress(SQLAlchemyError), self._sessions.begin() as session:
            self._record_presence(session)
            if grading:
                renew(session, grading[0])
        self._languages.start_building(self.course.code.languages)
