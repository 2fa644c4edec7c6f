"""Sentences for the wrong requests, or the wrong number of them."""

from graders.model.failures import attempts
from graders.report.failures.base import word
from graders.words.templates import Plural, Template, translatable

_WHY_STOP: dict[str, Template] = {
    "limit": Plural("limit", "The limit is {limit} attempt.", "The limit is {limit} attempts, whatever the faults."),
    "answered": translatable("It had already received its answer."),
    "permanent": translatable("That is not one of the faults to retry: raise at once."),
    "retry_after": translatable("Its Retry-After asked for more than {limit} s: raise at once."),
    # Translators: "It" is the code, and {limit} is a number of attempts.
    "unknown": translatable("It should stop at {limit}."),
}
_DID_THE_WORK = Plural("effects", "The server did the work {effects} time.", "The server did the work {effects} times.")

word(
    attempts.NoRequest,
    translatable("Your code made no request."),
    lambda failure: (
        # Translators: {method} is an HTTP method, and so are {got} and {expected} in the next two.
        translatable("Send a {method} to the URL that it is given.")
        if failure.method
        else translatable("Send a request to the URL that it is given.")
    ),
)
word(attempts.WrongMethod, translatable("Your code sent a {got}."), translatable("Send a {expected}."))
word(
    attempts.WrongTarget,
    translatable("Attempt {attempt} asked for {got}."),
    translatable("Use the URL as given, which ends in {expected}."),
)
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
    # Translators: {met} is an outcome such as "a 503", always in its dictionary form.
    translatable("Attempt {attempt} came after {met}, and your code made {made} in all."),
    lambda failure: None if failure.advice else _WHY_STOP[failure.reason],
)
word(
    attempts.TooFewAttempts,
    lambda failure: (
        translatable("Your code gave up after {met}, on attempt {attempt}.")
        if failure.got is None
        else translatable("Your code returned {got} after {met}, on attempt {attempt}.")
    ),
    # Translators: "It" is the response, and {header} is its Retry-After line.
    lambda failure: translatable("It said “{header}”.") if failure.header else None,
    translatable("That fault is temporary, so try again."),
    Plural("needed", "This call needs {needed} attempt.", "This call needs {needed} attempts."),
)
word(
    attempts.SlowTimeout,
    lambda failure: (
        translatable("Attempt {attempt} waited {waited} s for a connection.")
        if failure.connecting
        else translatable("Attempt {attempt} waited {waited} s on a silent server.")
    ),
    translatable("Use a timeout of at most {limit} s, for connecting and for reading."),
)
word(
    attempts.Impatient,
    translatable("Attempt {attempt} gave up after {waited} s, but a healthy server may take {allowed} s."),
    translatable("Use a longer timeout."),
)
word(
    attempts.BodyLeftOpen,
    Plural(
        "bodies",
        "Your code never closed the body of {bodies} response.",
        "Your code never closed the bodies of {bodies} responses.",
    ),
    translatable("Close the body of every response, whatever its status, or it can go on holding its connection."),
)
word(
    attempts.KeyMissing,
    translatable("Attempt {attempt} had no Idempotency-Key, so a retry looks like a new request."),
    _DID_THE_WORK,
    translatable("Always send a key."),
)
word(
    attempts.KeyChanged,
    translatable("Attempt {attempt}, after {met}, had a new key: {key} in place of {first_key}."),
    _DID_THE_WORK,
    translatable("Keep one key for the whole call, after any fault."),
)
word(
    attempts.KeyReused,
    lambda failure: (
        translatable("Two calls used the key {key}, in separate processes, so the server treats the second as a retry.")
        if failure.across_processes
        else translatable("Two calls used the key {key}, so the server treats the second as a retry.")
    ),
    translatable("Make a random key in each call, as uuid.uuid4() does."),
)
