"""The fault harness: submit, often twice, while killing the site's processes, and then audit the database."""

import os
import random
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

import httpx
from sqlalchemy import func, select

from course_app.accounts.models import Purpose, User
from course_app.accounts.tokens import issue_token
from course_app.app import create_app
from course_app.grading.models import Progress, StoredVerdict, Submission
from course_app.grading.queue.models import Job, LoggedError
from course_app.platform.storage.database import db
from tests.fixtures.processes import PATIENCE_SECONDS
from tests.fixtures.server import LiveServer
from tests.grading.queue.processes import LiveWorker, children, descendants, survivors, wait_for
from tests.grading.queue.small_course import RIGHT, WRONG

SENDERS = 16
SHARE_SENT_TWICE = 0.4


@dataclass
class Homework:
    token: str
    key: str
    code: str
    deserves: str
    copies: int
    acknowledged: set = field(default_factory=set)


@dataclass
class Outcome:
    problems: list = field(default_factory=list)
    kills: Counter = field(default_factory=Counter)
    sent_twice: int = 0
    retried_attempts: int = 0


def enrol(app, count):
    """New learners' API tokens."""
    with app.app_context():
        users = [User(email=f"learner{number}@example.test", name="Learner") for number in range(count)]
        db.add_all(users)
        db.flush()
        tokens = [issue_token(Purpose.API, user) for user in users]
        db.commit()
    return tokens


def run_harness(settings, *, submissions, kills, seed, postgres=None, redis=None):
    """On the small course. With a broker in `settings` it runs a cluster, and crashes `postgres` and `redis` too."""
    chance, outcome, app = random.Random(seed), Outcome(), create_app(settings)
    tokens = enrol(app, max(2, submissions // 10))
    work = [_homework(chance, tokens, number) for number in range(submissions)]
    outcome.sent_twice = sum(each.copies > 1 for each in work)

    with ExitStack() as stack:
        if settings.broker_url:
            servers = [stack.enter_context(LiveServer(settings)) for _ in range(2)]
            graders = [stack.enter_context(LiveWorker(settings, "--workers", "1")) for _ in range(2)]
        else:
            servers = graders = [stack.enter_context(LiveServer(settings, "--workers", "2"))]
        faults = {
            "grading process": lambda: _kill_child(chance, chance.choice(graders)),
            "server": lambda: _crash(chance.choice(servers), outcome),
        }
        if settings.broker_url:
            faults["worker"] = lambda: _crash(chance.choice(graders), outcome)
            faults["broker"] = lambda: redis.restart(signal.SIGKILL)
            faults["database"] = lambda: postgres.restart(signal.SIGQUIT)
        plan = (list(faults) * kills)[:kills]
        chance.shuffle(plan)

        http = stack.enter_context(httpx.Client(timeout=30, trust_env=False))
        senders = stack.enter_context(ThreadPoolExecutor(SENDERS))
        for number, fault in enumerate(plan):
            batch = [each for each in work[number::kills] for _ in range(each.copies)]
            sending = [senders.submit(_send, http, chance.choice(servers).url, each) for each in batch]
            # Strike in the thick of it: after some of the batch is acknowledged, and before all is.
            sending[chance.randrange(len(batch) // 2)].result()
            time.sleep(chance.uniform(0, 0.03))
            faults[fault]()
            outcome.kills[fault] += 1
            for each in sending:
                each.result()

        with app.app_context():
            wait_for(_queue_is_empty, seconds=PATIENCE_SECONDS + submissions)
            outcome.problems += _audit(work)
            outcome.retried_attempts = db.scalar(select(func.count()).select_from(LoggedError))
    app.extensions["engine"].dispose()
    return outcome


def _homework(chance, tokens, number):
    code, deserves = chance.choice([(RIGHT, "passed"), (WRONG, "failed")])
    copies = 2 if chance.random() < SHARE_SENT_TWICE else 1
    return Homework(chance.choice(tokens), f"key-{number}", f"{code}# {number}\n", deserves, copies)


def _send(http, url, homework):
    headers = {"Authorization": f"Bearer {homework.token}", "Idempotency-Key": homework.key}
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            reply = http.post(
                f"{url}/api/submissions", json={"exercise": "stock", "code": homework.code}, headers=headers
            )
            if reply.status_code not in (429, 503):
                homework.acknowledged.add(reply.raise_for_status().json()["id"])
                return
        time.sleep(random.uniform(0.1, 0.4))
    raise TimeoutError(f"{homework.key} was never acknowledged")


def _kill_child(chance, service):
    os.kill(chance.choice(wait_for(lambda: children(service.process.pid))), signal.SIGKILL)


def _crash(service, outcome):
    family = descendants(service.process.pid)
    service.stop(signal.SIGKILL)
    outcome.problems += [f"process {pid} outlived its killed parent" for pid in survivors(family)]
    service.start()


def _queue_is_empty():
    db.rollback()
    return db.scalar(select(Job.id).limit(1)) is None


def _audit(work):
    stored = {}
    verdicts = select(Submission, StoredVerdict.status).outerjoin(StoredVerdict)
    for submission, verdict in db.execute(verdicts):
        stored.setdefault(submission.idempotency_key, []).append(
            ({submission.id}, submission.code, submission.status, verdict)
        )
    for each in work:
        if stored.get(each.key) != [(each.acknowledged, each.code, each.deserves, each.deserves)]:
            yield f"{each.key} was acknowledged as {each.acknowledged}, {each.deserves}, but is {stored.get(each.key)}"
    counted = tuple(db.execute(select(func.sum(Progress.attempts), func.count(Progress.passed_at))).one())
    due = len(work), len({each.token for each in work if each.deserves == "passed"})
    if counted != due:
        yield f"progress counts {counted} attempts and passes, not {due}"
