"""Makes today's date follow a simulated clock. The sandbox does so, and a tester too, so that the two agree."""

import ctypes
import datetime
import gc
import time
from collections.abc import Callable
from typing import Any

from graders.protocol import SECOND


def edit_type(kind: type, name: str, value: object) -> None:
    """Edit even a C type in place: a subclass would show in isinstance, repr and arithmetic."""
    gc.get_referents(vars(kind))[0][name] = value
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))


def time_functions(wall: Callable[[], int], real: Callable[[str], Any]) -> dict[str, Callable[..., Any]]:
    """Each is a staticmethod so that, like the C original, it takes no `self`. `real` finds an original by name."""
    strftime, asctime = real("strftime"), real("asctime")

    def defaulting_to_now(convert: Callable[[float], Any]) -> Callable[..., Any]:
        return staticmethod(lambda seconds=None: convert(wall() // SECOND if seconds is None else seconds))

    return {
        **{name: defaulting_to_now(real(name)) for name in ("gmtime", "localtime", "ctime")},
        "strftime": staticmethod(lambda format, moment=None: strftime(format, moment or time.localtime())),
        "asctime": staticmethod(lambda moment=None: asctime(moment or time.localtime())),
    }


def class_methods(wall: Callable[[], int]) -> dict[tuple[type, str], Callable[..., Any]]:
    def now(cls: type[datetime.datetime], tz: datetime.tzinfo | None = None) -> datetime.datetime:
        seconds, nanoseconds = divmod(wall(), SECOND)
        return cls.fromtimestamp(seconds, tz).replace(microsecond=nanoseconds // 1000)

    return {
        (datetime.date, "today"): lambda cls: cls.fromtimestamp(time.time()),
        (datetime.datetime, "now"): now,
        (datetime.datetime, "utcnow"): lambda cls: now(cls, datetime.UTC).replace(tzinfo=None),
    }


def follow(wall: Callable[[], int]) -> None:
    """For good. `wall` gives nanoseconds."""
    vars(time).update(time_functions(wall, vars(time).__getitem__))
    for (kind, name), method in class_methods(wall).items():
        edit_type(kind, name, classmethod(method))
