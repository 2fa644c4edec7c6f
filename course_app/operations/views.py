"""What monitoring reads: the health check, the metrics, and a log line for each request."""

import hmac
import logging
import time

from flask import Blueprint, Flask, Response, abort, current_app, g, request, request_finished, request_started
from flask.typing import ResponseReturnValue
from prometheus_client import CONTENT_TYPE_LATEST
from sqlalchemy import select
from werkzeug.exceptions import ServiceUnavailable

from course_app.grading.queue.dispatcher import grading_is_down
from course_app.operations import queue_page
from course_app.operations.disk import has_room
from course_app.operations.metrics import Metrics
from course_app.platform.api import bearer_token
from course_app.platform.settings import current_settings
from course_app.platform.storage.database import db
from course_app.platform.storage.models import SiteSecret

log = logging.getLogger("course_app.requests")
blueprint = Blueprint("operations", __name__)

# These endpoints are called so often that only their failures are logged.
ROUTINE = {"static", "operations.healthz", "operations.metrics"}


def register(app: Flask) -> None:
    app.extensions["metrics"] = Metrics()
    app.register_blueprint(blueprint)
    app.register_blueprint(queue_page.blueprint)
    request_started.connect(_start_clock, app)
    request_finished.connect(_record_request, app)


@blueprint.get("/healthz")
def healthz() -> ResponseReturnValue:
    """200 while this process can read the database, the database can grow and some worker can grade, else 503."""
    db.execute(select(SiteSecret.name).limit(1))
    if not has_room():
        raise ServiceUnavailable("The database cannot store anything: its disk is full or read-only.")
    if grading_is_down():
        raise ServiceUnavailable("No worker can grade. Submissions are stored, and wait for one.")
    return {"status": "ok"}


@blueprint.get("/metrics")
def metrics() -> ResponseReturnValue:
    expected = current_settings().metrics_token
    if not expected or not hmac.compare_digest((bearer_token() or "").encode(), expected.encode()):
        abort(404)
    return Response(current_app.extensions["metrics"].text(), content_type=CONTENT_TYPE_LATEST)


def _start_clock(_app: Flask) -> None:
    g.started = time.perf_counter()


def _record_request(app: Flask, response: Response) -> None:
    seconds, rule, status = time.perf_counter() - g.started, request.url_rule, response.status_code
    endpoint = rule.endpoint if rule else "none"
    app.extensions["metrics"].count_request(endpoint, status, seconds)
    if endpoint not in ROUTINE or status >= 400:
        details = {
            "method": request.method,
            "route": rule and rule.rule,
            "status": status,
            "ms": round(seconds * 1000, 1),
            "address": request.remote_addr,
            "user": g.get("user_id"),
        }
        log.info("request", extra=details)
