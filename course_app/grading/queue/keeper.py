"""The web process's rounds: take back expired leases, and wake workers for jobs that no ring announced."""

import itertools
import logging
import threading

from flask import Flask

from course_app.grading.queue.dispatcher import EVERY_WORKER, current_dispatcher
from course_app.grading.queue.jobs import count_due
from course_app.grading.queue.recovery import forget_old, recover_expired
from course_app.platform.storage.database import db

log = logging.getLogger(__name__)

ROUND_SECONDS = 0.5
ROUNDS_BETWEEN_TIDYING = 600


def keep_queue(app: Flask, stopping: threading.Event) -> None:
    for number in itertools.count():
        try:
            with app.app_context():
                make_round(tidy=number % ROUNDS_BETWEEN_TIDYING == 0)
        except Exception as error:  # The rounds must outlast any outage: they are what repairs it.
            log.error("queue round failed", extra={"cause": str(getattr(error, "orig", error))})
        if stopping.wait(ROUND_SECONDS):
            return


def make_round(*, tidy: bool = False) -> None:
    dispatcher = current_dispatcher()
    dispatcher.publish_course()
    recover_expired(db)
    if tidy:
        forget_old(db)
    due = count_due(db, at_most=EVERY_WORKER)
    db.commit()
    if due:
        dispatcher.remind(due)
