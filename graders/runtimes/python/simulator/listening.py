"""Passes the code's log records, warnings or standard error to a test that looks at them."""

import logging
import sys
import warnings
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

Listener = Callable[..., Any]


class _Forwarder(logging.Handler):
    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self.listener = listener

    def emit(self, record: logging.LogRecord) -> None:
        """The test's own loggers have the levels that it set, so it decides, unless the code has set a level."""
        has_level = logging.getLogger(record.name).getEffectiveLevel() > logging.NOTSET
        self.listener(record.name, record.levelno, record.getMessage(), has_level)


def listen(channel: str, listener: Listener) -> None:
    if channel == "logs":
        logging.root.setLevel(logging.NOTSET)
        logging.root.addHandler(_Forwarder(listener))
    elif channel == "warnings":
        warnings.simplefilter("always")
        vars(warnings)["showwarning"] = lambda message, *details, **more: listener(message)
    else:
        vars(sys)["stderr"] = SimpleNamespace(write=listener, flush=lambda: None, isatty=lambda: False)
