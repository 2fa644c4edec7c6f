"""Sentences for wrong waits between attempts."""

from graders.model.failures import waiting
from graders.report.failures.base import word
from graders.words.templates import Plural, translatable

_ADD_JITTER = translatable("Add jitter to every wait, from a source that differs in each process.")
_ROUNDING_SECONDS = 1.5  # a retry this near to its date has read the date, and lost only a fraction


def _why_early(failure: waiting.EarlyRetry) -> str | None:
    if failure.asked - failure.wait < _ROUNDING_SECONDS:
        return translatable("Do not round a wait down, and let jitter only add to it.")
    return translatable("Read all three forms of date, as UTC.") if failure.is_date else None


word(
    waiting.NoWait,
    # Translators: {met} is an outcome such as "a 503", always in its dictionary form.
    translatable("Attempt {attempt} came straight after {met}."),
    translatable("Wait before every retry."),
)
word(
    waiting.WaitInNanoseconds,
    translatable("Attempt {attempt} came only {nanoseconds} ns after {met}."),
    translatable("A Duration counts nanoseconds, so multiply a number of seconds by `time.Second`."),
)
word(
    waiting.FinalWait,
    lambda failure: (
        translatable("After its last attempt ({met}), your code waited {wait} s and then raised.")
        if failure.raised
        else translatable("After its last attempt ({met}), your code waited {wait} s and then returned.")
    ),
    translatable("Wait only when another attempt follows."),
)
word(
    waiting.EarlyRetry,
    translatable("Attempt {attempt} came {wait} s after {met} that asked for {asked} s."),
    translatable("The header “{header}” gives the shortest wait that is allowed."),
    _why_early,
)
word(
    waiting.LateRetry,
    translatable("Attempt {attempt} came {wait} s after {met}."),
    lambda failure: translatable("It said “{header}”.") if failure.header else None,
    translatable("This wait may take at most {limit} s."),
)
word(
    waiting.BeyondBackoff,
    translatable("Attempt {attempt} came {wait} s after {met}."),
    translatable("That is far too long: the backoff of every call starts near 1 s, and doubles."),
)
word(
    waiting.TooFewRetries,
    Plural(
        "needed",
        "Your code did not retry often enough: it takes {needed} retry to see the waits grow.",
        "Your code did not retry often enough: it takes {needed} retries to see the waits grow.",
    ),
)
word(
    waiting.FirstWaitOff,
    Plural(
        "clients",
        "Across {clients} client, the first wait averaged {mean} s.",
        "Across {clients} clients, the first wait averaged {mean} s.",
    ),
    translatable("Start near {start} s."),
)
word(
    waiting.NotDoubling,
    # Translators: {means} is a list of numbers.
    Plural(
        "clients",
        "Across {clients} client, the waits averaged {means} s, after {met}.",
        "Across {clients} clients, the waits averaged {means} s, after {met}.",
    ),
    lambda failure: (
        translatable("That is far more than doubling: make each wait twice the one before.")
        if failure.too_fast
        else translatable("That is less than doubling: make each wait twice the one before.")
    ),
)
word(
    waiting.NotGrowing,
    Plural(
        "calls",
        "After {met} on each attempt, the waits of {calls} call averaged {means} s.",
        "After {met} on each attempt, the waits of {calls} calls averaged {means} s.",
    ),
    translatable("They do not grow: make each longer than the one before."),
)
word(
    waiting.InStep,
    Plural(
        "clients",
        "Before attempt {attempt}, after {met}, {clients} client waited {wait} s, so they reached the server together.",
        "Before attempt {attempt}, after {met}, {clients} clients all waited {wait} s, so they reached the server "
        "together.",
    ),
    _ADD_JITTER,
)
word(
    waiting.NarrowSpread,
    Plural(
        "clients",
        "Before attempt {attempt}, after {met}, {clients} client came back within {width} s of each other, so they "
        "reached the server together.",
        "Before attempt {attempt}, after {met}, {clients} clients came back within {width} s of each other, so they "
        "reached the server together.",
    ),
    translatable("Choose every wait from a wider range, from a source that differs in each process."),
)
word(
    waiting.FewDistinctWaits,
    Plural(
        "clients",
        "Before attempt {attempt}, after {met}, {clients} client chose among only {distinct} waits, so they reached "
        "the server in groups.",
        "Before attempt {attempt}, after {met}, {clients} clients chose among only {distinct} waits, so they reached "
        "the server in groups.",
    ),
    translatable("Let a wait be any fraction of a second, as random.uniform does."),
)
