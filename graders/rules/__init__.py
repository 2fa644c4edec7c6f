"""Rules that exercises share. Each takes a Run, and fails with what happened, in the run's own numbers."""

from graders.judge.diagnosis import fault
from graders.report.quantities import count, number
from graders.rules.calls import (
    attempts,
    fail,
    finishes_within,
    honours_retry_after,
    is_patient,
    no_final_wait,
    raises,
    returns,
    times_out,
    waits_before_retrying,
)
from graders.rules.crowds import doubles, spreads
from graders.rules.exchanges import builds, reports_status, retry_loop, sends, tries_once
from graders.rules.growth import grows
from graders.rules.keys import key_of, one_key_per_call
from graders.rules.races import answers, no_call_raises, no_lock_across_requests, one_at_a_time, rows

__all__ = [
    "answers",
    "attempts",
    "builds",
    "count",
    "doubles",
    "fail",
    "fault",
    "finishes_within",
    "grows",
    "honours_retry_after",
    "is_patient",
    "key_of",
    "no_call_raises",
    "no_final_wait",
    "no_lock_across_requests",
    "number",
    "one_at_a_time",
    "one_key_per_call",
    "raises",
    "reports_status",
    "retry_loop",
    "returns",
    "rows",
    "sends",
    "spreads",
    "times_out",
    "tries_once",
    "waits_before_retrying",
]
