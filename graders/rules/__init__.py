"""Rules that exercises share. Each takes a Run, and fails with what happened, in the run's own numbers."""

from graders.authoring.violations import Doubt, about, fail
from graders.rules.calls import builds, finishes_within, raises, reports_status, returns
from graders.rules.crowds import backs_off, doubles, spreads
from graders.rules.exchanges import attempts, closes_bodies, is_patient, retry_loop, sends, times_out, tries_once
from graders.rules.growth import grows, keeps_growing
from graders.rules.keys import key_of, one_key_per_call
from graders.rules.phrases import count, fault, number
from graders.rules.races import (
    answers,
    last_change,
    lets_error_through,
    no_call_raises,
    no_lock_across_requests,
    no_lock_left_held,
    one_at_a_time,
    rows,
    steps_of,
)
from graders.rules.waits import (
    at_most_triples,
    honours_retry_after,
    no_final_wait,
    waits_at_most,
    waits_before_retrying,
)

__all__ = [
    "Doubt",
    "about",
    "answers",
    "at_most_triples",
    "attempts",
    "backs_off",
    "builds",
    "closes_bodies",
    "count",
    "doubles",
    "fail",
    "fault",
    "finishes_within",
    "grows",
    "honours_retry_after",
    "is_patient",
    "keeps_growing",
    "key_of",
    "last_change",
    "lets_error_through",
    "no_call_raises",
    "no_final_wait",
    "no_lock_across_requests",
    "no_lock_left_held",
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
    "steps_of",
    "times_out",
    "tries_once",
    "waits_at_most",
    "waits_before_retrying",
]
