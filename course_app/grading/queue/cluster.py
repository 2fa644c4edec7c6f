"""Many machines: Celery wakes the workers, and Redis carries their messages about jobs to every web process.

A task names no job. It means "claim the next job", so turns, leases and retries work as they do on one machine, and the
broker holds nothing that a restart could lose.
"""

import logging
import ssl
import threading
import time
from contextlib import ExitStack, suppress

from celery import Celery, signals
from kombu.exceptions import KombuError
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from course_app.grading.queue.dispatcher import ALL_WORKERS, Dispatcher
from course_app.grading.queue.worker import Worker
from course_app.grading.queue.worker_course import WorkerCourse
from course_app.platform.settings import Settings
from graders.grader import Grader
from graders.model.source import Language
from graders.toolchain import runnable_languages

log = logging.getLogger(__name__)

QUEUE = "retrylab"
QUEUES: dict[Language, str] = {"python": QUEUE, "go": f"{QUEUE}.go"}  # A worker hears those of its languages.
TASK = "retrylab.work"
TIMEOUTS = {"socket_connect_timeout": 1, "socket_timeout": 2}
TASK_SECONDS = 2  # A task takes job after job, but ends soon, so that the worker can obey SIGTERM.
RECONNECT_SECONDS = 0.5


def _celery(broker_url: str) -> Celery:
    app = Celery("retrylab", broker=broker_url, set_as_current=False)
    app.conf.update(
        task_default_queue=QUEUE,
        task_ignore_result=True,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_proc_alive_timeout=120,  # A new process has to start its sandbox first.
    )
    if broker_url.startswith("rediss:"):  # By default, Celery would trust any certificate.
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
    return app


def _redis(broker_url: str) -> Redis:
    return Redis.from_url(broker_url, retry=Retry(NoBackoff(), 1), health_check_interval=30, **TIMEOUTS)


def _channel(redis: Redis) -> str:
    """Channels, unlike keys, are shared by all of a Redis server's databases."""
    return f"retrylab.finished.{redis.get_connection_kwargs().get('db', 0)}"


class ClusterDispatcher(Dispatcher):
    expects_workers = True

    def __init__(self, broker_url: str) -> None:
        super().__init__()
        self._celery, self._redis = _celery(broker_url), _redis(broker_url)
        self._celery.conf.broker_transport_options = TIMEOUTS | {"max_retries": 0}
        self._broker_is_up = True
        threading.Thread(target=self._listen, name="job messages", daemon=True).start()

    def wake_worker(self, language: Language = "python") -> None:
        if not self._broker_is_up:  # The request need not wait for another timeout. `wake_workers` tries again.
            return
        try:
            self._celery.send_task(TASK, queue=QUEUES[language], retry=False)
        except (KombuError, RedisError, OSError) as error:
            self._broker_is_up = False
            log.error("broker unavailable", extra={"cause": str(error)})

    def wake_workers(self, due: int, language: Language = "python") -> None:
        """Send only as many tasks as the broker lacks, so that they do not pile up while there are no workers."""
        with suppress(RedisError):
            missing = min(due, ALL_WORKERS) - self._redis.llen(QUEUES[language])
            self._broker_is_up = True
            for _ in range(missing):
                self.wake_worker(language)

    def can_wake_workers(self) -> bool:
        try:
            return bool(self._redis.ping())
        except RedisError:
            return False

    def _listen(self) -> None:
        while True:
            with suppress(RedisError), self._redis.pubsub(ignore_subscribe_messages=True) as messages:
                messages.subscribe(_channel(self._redis))
                while True:
                    if message := messages.get_message(timeout=30):
                        self.waiting_room.job_changed(int(message["data"]))
            time.sleep(RECONNECT_SECONDS)


def run_workers(settings: Settings, broker_url: str, *, processes: int) -> None:
    """Grade until SIGTERM, which lets the jobs under way finish."""
    app, redis = _celery(broker_url), _redis(broker_url)
    resources = ExitStack()
    course = WorkerCourse.from_folder(settings.course)  # Read once, so a replacement process has the same course.
    worker: Worker

    def start(**_: object) -> None:
        nonlocal worker
        worker = Worker(settings, resources.enter_context(Grader()), job_changed, course)
        resources.enter_context(worker.keeping_leases())
        log.info("worker ready", extra={"worker": worker.name})

    def work() -> None:
        deadline = time.monotonic() + TASK_SECONDS
        while worker.work_once() and time.monotonic() < deadline:
            pass
        if course.missing_version:
            time.sleep(1)  # Leave the tasks to workers that can do them.

    def job_changed(job_id: int) -> None:
        with suppress(RedisError):  # The request that waits for this job also asks the database.
            redis.publish(_channel(redis), job_id)

    signals.worker_process_init.connect(start, weak=False)
    signals.worker_process_shutdown.connect(lambda **_: resources.close(), weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # Keeps Celery from replacing our log format.
    app.task(work, name=TASK)
    app.Worker(
        queues=[QUEUES[language] for language in runnable_languages()],
        concurrency=processes,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
