"""Sentences for wrong waits between attempts."""

from graders.model.failures import waiting
from graders.report.failures.base import word

_ADD_JITTER = "Add jitter to every wait, from a source that differs in each process."
_ROUNDING_SECONDS = 1.5  # a retry this near to its date has read the date, and lost only a fraction


def _why_early(failure: waiting.EarlyRetry) -> str | None:
    if failure.asked - failure.wait < _ROUNDING_SECONDS:
        return "Do not round a wait down, and let jitter only add to it."
    return "Read all three forms of date, as UTC." if failure.is_date else None


word(waiting.NoWait, "Attempt {attempt} came straight after {met}.", "Wait before every retry.")
word(
    waiting.WaitInNanoseconds,
    "Attempt {attempt} came only {nanoseconds} ns after {met}.",
    "A Duration counts nanoseconds, so multiply a number of seconds by `time.Second`.",
)
word(
    waiting.FinalWait,
    lambda failure: (
        "After its last attempt ({met}), your code waited {wait} s and then raised."
        if failure.raised
        else "After its last attempt ({met}), your code waited {wait} s and then returned."
    ),
    "Wait only when another attempt follows.",
)
word(
    waiting.EarlyRetry,
    "Attempt {attempt} came {wait} s after {met} that asked for {asked} s.",
    "The header “{header}” gives the least wait.",
    _why_early,
)
word(
    waiting.LateRetry,
    "Attempt {attempt} came {wait} s after {met}.",
    lambda failure: "It said “{header}”." if failure.header else None,
    "This wait may take at most {limit} s.",
)
word(
    waiting.BeyondBackoff,
    "Attempt {attempt} came {wait} s after {met}.",
    "That is far too long: the backoff of every call starts near 1 s, and doubles.",
)
word(waiting.TooFewRetries, "Your code did not retry often enough: it takes {needed} retries to see the waits grow.")
word(waiting.FirstWaitOff, "Across {clients} clients, the first wait averaged {mean} s.", "Start near {start} s.")
word(
    waiting.NotDoubling,
    "Across {clients} clients, the waits averaged {means} s, after {met}.",
    lambda failure: (
        "That is far more than doubling: make each wait twice the one before."
        if failure.too_fast
        else "That is less than doubling: make each wait twice the one before."
    ),
)
word(
    waiting.NotGrowing,
    "After {met} on each attempt, the waits of {calls} calls averaged {means} s.",
    "They do not grow: make each longer than the one before.",
)
word(
    waiting.InStep,
    "Before attempt {attempt}, after {met}, {clients} clients all waited {wait} s, so they hit the server together.",
    _ADD_JITTER,
)
word(
    waiting.NarrowSpread,
    "Before attempt {attempt}, after {met}, {clients} clients came back within {width} s of each other, so they hit "
    "the server together.",
    "Draw every wait from a wider range, from a source that differs in each process.",
)
word(
    waiting.FewDistinctWaits,
    "Before attempt {attempt}, after {met}, {clients} clients chose among only {distinct} waits, so they hit the "
    "server in groups.",
    "Let a wait be any fraction of a second, as random.uniform does.",
)
