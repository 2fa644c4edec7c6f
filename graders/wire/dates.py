"""Makes today's date follow a simulated clock. The sandbox does so, and a tester too, so that the two agree."""

import ctypes
import datetime
import gc
import time
from collections.abc import Callable
from typing import Any

from graders.protocol import SECOND


def _replace_class_methods(c_type: type, **methods: Callable[..., Any]) -> None:
    """Edit a C type in place: a subclass would show in isinstance, repr and arithmetic."""
    gc.get_referents(vars(c_type))[0].update({name: classmethod(method) for name, method in methods.items()})
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(c_type))


def follow(wall: Callable[[], int]) -> None:
    """`wall` gives nanoseconds. Each function is a staticmethod so that, like the C original, it takes no `self`."""
    strftime, asctime = time.strftime, time.asctime

    def defaulting_to_now(convert: Callable[[float], Any]) -> Callable[..., Any]:
        return staticmethod(lambda seconds=None: convert(wall() // SECOND if seconds is None else seconds))

    def now(cls: type[datetime.datetime], tz: datetime.tzinfo | None = None) -> datetime.datetime:
        seconds, nanoseconds = divmod(wall(), SECOND)
        return cls.fromtimestamp(seconds, tz).replace(microsecond=nanoseconds // 1000)

    vars(time).update(
        {name: defaulting_to_now(getattr(time, name)) for name in ("gmtime", "localtime", "ctime")},
        strftime=staticmethod(lambda format, moment=None: strftime(format, moment or time.localtime())),
        asctime=staticmethod(lambda moment=None: asctime(moment or time.localtime())),
    )
    _replace_class_methods(datetime.date, today=lambda cls: cls.fromtimestamp(time.time()))
    _replace_class_methods(datetime.datetime, now=now, utcnow=lambda cls: now(cls, datetime.UTC).replace(tzinfo=None))
