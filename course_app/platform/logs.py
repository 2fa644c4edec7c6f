"""One JSON object a line on standard error. Logs hold no secrets and no learner's code.

Pass details as `extra={...}`. A request is logged by its route, since a path may hold a one-time token.
"""

import logging
import re
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime

import msgspec

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}
# Flask (under the app's name) and Waitress put the request's path in their own messages.
_LOGGERS_WITH_PATHS = {"course_app", "waitress"}
_PATH = re.compile(r"(?<= )(/[^/\s]*/)\S+")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        event = record.getMessage()
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": _PATH.sub(r"\1...", event) if record.name in _LOGGERS_WITH_PATHS else event,
        }
        entry |= {name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS}
        if record.exc_info and record.exc_info[1]:
            entry["traceback"] = list(_frames_and_type(record.exc_info[1]))
        return msgspec.json.encode(entry, enc_hook=str).decode()


def configure_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    # Below WARNING, libraries log URLs and task arguments.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("course_app").setLevel(logging.INFO)
    logging.captureWarnings(True)


def _frames_and_type(error: BaseException) -> Iterator[str]:
    """Where it was raised and its type, but not its message, which may quote a password or a submission."""
    if error.__cause__:
        yield from _frames_and_type(error.__cause__)
    for frame, line in traceback.walk_tb(error.__traceback__):
        yield f"{frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
    yield f"{type(error).__module__}.{type(error).__qualname__}"
