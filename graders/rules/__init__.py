"""Rules that exercises share. Each takes a Run, and fails with what happened, in the run's own numbers."""

from graders.authoring.violations import about, fail
from graders.rules.calls import builds, finishes_within, raises, reports_status, returns
from graders.rules.crowds import doubles, spreads
from graders.rules.exchanges import attempts, is_patient, retry_loop, sends, times_out, tries_once
from graders.rules.growth import grows
from graders.rules.keys import key_of, one_key_per_call
from graders.rules.phrases import count, fault, number
from graders.rules.races import answers, last_change, no_call_raises, no_lock_across_requests, one_at_a_time, rows
from graders.rules.waits import honours_retry_after, no_final_wait, waits_before_retrying

__all__ = [
    "about",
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
    "last_change",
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
