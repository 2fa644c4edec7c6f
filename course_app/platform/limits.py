"""Rate limits. They are counted in Redis where there is one, so that they hold across web processes."""

import math
import time

from flask import Flask, request
from flask_limiter import Limiter

from course_app.platform.caller import caller_id
from course_app.platform.settings import Settings


def client_address() -> str:
    return f"address:{request.remote_addr}"


def user_or_address() -> str:
    """A whole class may share one network address, so each signed-in user has a count of their own."""
    user_id = caller_id()
    return client_address() if user_id is None else f"user:{user_id}"


limiter = Limiter(user_or_address)


def seconds_until_allowed() -> int | None:
    """For the Retry-After of a request that the limiter has just refused."""
    limit = limiter.current_limit
    return max(1, math.ceil(limit.reset_at - time.time())) if limit and limit.breached else None


def limit_rates(app: Flask, settings: Settings) -> None:
    app.config["RATELIMIT_STORAGE_URI"] = settings.broker_url or "memory://"
    if settings.broker_url:
        # While Redis is down, each process counts for itself.
        app.config["RATELIMIT_IN_MEMORY_FALLBACK_ENABLED"] = True
        app.config["RATELIMIT_SWALLOW_ERRORS"] = True
        app.config["RATELIMIT_STORAGE_OPTIONS"] = {"socket_connect_timeout": 1, "socket_timeout": 1}
    limiter.init_app(app)
