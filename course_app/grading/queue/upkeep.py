"""What each web process does twice a second: take back expired leases, and wake workers for jobs that are due."""

import itertools
import logging
import threading

from flask import Flask

from course_app.grading.queue.dispatcher import ALL_WORKERS, current_dispatcher
from course_app.grading.queue.jobs import count_due
from course_app.grading.queue.presence import any_worker_has_served_course
from course_app.grading.queue.recovery import forget_old, recover_expired
from course_app.platform.storage.database import db

log = logging.getLogger(__name__)

INTERVAL_SECONDS = 0.5
INTERVALS_BETWEEN_TIDYING = 600


def repeat_upkeep(app: Flask, stopping: threading.Event) -> None:
    for number in itertools.count():
        try:
            with app.app_context():
                do_upkeep(tidy=number % INTERVALS_BETWEEN_TIDYING == 0)
        except Exception as error:  # This loop must survive any outage, because it is what repairs the queue after one.
            log.error("queue upkeep failed", extra={"cause": str(getattr(error, "orig", error))})
        if stopping.wait(INTERVAL_SECONDS):
            return


def do_upkeep(*, tidy: bool = False) -> None:
    dispatcher = current_dispatcher()
    dispatcher.publish_course()
    recover_expired(db)
    if tidy:
        forget_old(db)
    due = count_due(db, at_most=ALL_WORKERS)
    if not any_worker_has_served_course(db):
        due["python"] += 1  # A worker looks for newer files only when it is woken.
    db.commit()
    for language, count in due.items():
        if count:
            dispatcher.wake_workers(count, language)
