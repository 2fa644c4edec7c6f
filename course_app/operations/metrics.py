"""Prometheus metrics. Requests are counted by this process; the queue is read from the shared database."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, disable_created_metrics, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from sqlalchemy.exc import OperationalError

from course_app.grading.queue.overview import queue_state
from course_app.platform.outbox.messages import count_undelivered
from course_app.platform.storage.database import db

BUCKET_SECONDS = (0.005, 0.025, 0.1, 0.25, 1, 5)


disable_created_metrics()  # type: ignore[no-untyped-call]


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self._requests = Histogram(
            "retrylab_request_seconds",
            "Time to answer a request.",
            ["endpoint", "status"],
            buckets=BUCKET_SECONDS,
            registry=self._registry,
        )
        ProcessCollector(registry=self._registry)
        self._registry.register(QueueCollector())

    def count_request(self, endpoint: str, status: int, seconds: float) -> None:
        self._requests.labels(endpoint, status).observe(seconds)

    def text(self) -> bytes:
        return generate_latest(self._registry)


class QueueCollector:
    def collect(self) -> Iterator[Metric]:
        try:
            queue, undelivered = queue_state(), count_undelivered(db)
        except OperationalError:
            queue = None  # The other metrics matter most in an outage.
        yield GaugeMetricFamily("retrylab_database_up", "1 if the database answers.", int(queue is not None))
        if queue:
            yield GaugeMetricFamily("retrylab_queue_waiting", "Submissions and runs that wait.", queue.waiting)
            yield GaugeMetricFamily("retrylab_queue_running", "Jobs being graded.", queue.running)
            yield GaugeMetricFamily("retrylab_queue_oldest_wait_seconds", "The longest wait.", queue.oldest_wait)
            yield GaugeMetricFamily("retrylab_queue_regrades_waiting", "Regrades that wait.", queue.regrades_waiting)
            outbox = GaugeMetricFamily("retrylab_outbox_messages", "Undelivered messages.", labels=["kind", "state"])
            for kind, is_refused, number in undelivered:
                outbox.add_metric([kind, "refused" if is_refused else "waiting"], number)
            yield outbox
