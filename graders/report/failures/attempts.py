"""Sentences for the wrong requests, or the wrong number of them."""

from graders.model.failures import attempts
from graders.report.failures.base import word
from graders.words.templates import Plural, Template

_WHY_STOP: dict[str, Template] = {
    "limit": Plural("limit", "The limit is {limit} attempt.", "The limit is {limit} attempts, whatever the faults."),
    "answered": "It had its answer already.",
    "permanent": "That is not one of the faults to retry: raise at once.",
    "retry_after": "Its Retry-After asked for more than {limit} s: raise at once.",
    "unknown": "It should stop at {limit}.",
}
_DID_THE_WORK = "The server did the work {effects} times."

word(
    attempts.NoRequest,
    "Your code made no request.",
    lambda failure: (
        "Send a {method} to the URL that it is given." if failure.method else "Send one to the URL that it is given."
    ),
)
word(attempts.WrongMethod, "Your code sent a {got}.", "Send a {expected}.")
word(attempts.WrongTarget, "Attempt {attempt} asked for {got}.", "Use the URL as given, which ends in {expected}.")
word(
    attempts.NeedlessRequest,
    Plural(
        "made",
        "Your code made {made} attempt, where it should make none.",
        "Your code made {made} attempts, where it should make none.",
    ),
)
word(
    attempts.TooManyAttempts,
    "Attempt {attempt} came after {met}, and your code made {made} in all.",
    lambda failure: None if failure.advice else _WHY_STOP[failure.reason],
)
word(
    attempts.TooFewAttempts,
    lambda failure: (
        "Your code gave up after {met}, on attempt {attempt}."
        if failure.got is None
        else "Your code returned {got} after {met}, on attempt {attempt}."
    ),
    lambda failure: "It said “{header}”." if failure.header else None,
    "That fault is temporary, so try again.",
    Plural("needed", "This call needs {needed} attempt.", "This call needs {needed} attempts."),
)
word(
    attempts.SlowTimeout,
    lambda failure: (
        "Attempt {attempt} waited {waited} s for a connection."
        if failure.connecting
        else "Attempt {attempt} waited {waited} s on a silent server."
    ),
    "Use a timeout of at most {limit} s, for connecting and for reading.",
)
word(
    attempts.Impatient,
    "Attempt {attempt} gave up after {waited} s, but a healthy server may take {allowed} s.",
    "Use a longer timeout.",
)
word(
    attempts.BodyLeftOpen,
    Plural(
        "bodies",
        "Your code never closed the body of {bodies} response.",
        "Your code never closed the bodies of {bodies} responses.",
    ),
    "Close the body of every response, whatever its status, or it can go on holding its connection.",
)
word(
    attempts.KeyMissing,
    "Attempt {attempt} had no Idempotency-Key, so a retry looks like a new request.",
    _DID_THE_WORK,
    "Always send one.",
)
word(
    attempts.KeyChanged,
    "Attempt {attempt}, after {met}, had a new key: {key} in place of {first_key}.",
    _DID_THE_WORK,
    "Keep one key for the whole call, after any fault.",
)
word(
    attempts.KeyReused,
    lambda failure: (
        "Two calls used the key {key}, in separate processes, so the server takes the second for a retry."
        if failure.across_processes
        else "Two calls used the key {key}, so the server takes the second for a retry."
    ),
    "Make a random key in each call, as uuid.uuid4() does.",
)
