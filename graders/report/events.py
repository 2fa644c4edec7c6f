"""A sentence for each call, step and mark of a run."""

from graders.model.events import CallEvent, MarkEvent, StepEvent, Timeline
from graders.model.kinds import CallOutcome, LeftOpen, StepKind
from graders.report import phrases
from graders.report.language import clipped, say
from graders.words.templates import InContext, Plural, Template, translatable

# Each has a form for the only caller, and one that names the caller.
_CALL_ENDS: dict[CallOutcome, tuple[str, str]] = {
    # Translators: {text} is a value or an exception, as code. {caller} is a letter such as A, or "Set-up".
    "returned": (translatable("Returned {text}"), translatable("{caller} returned {text}")),
    "raised": (translatable("Raised {text}"), translatable("{caller} raised {text}")),
    "cancelled": (translatable("Ended, cancelled."), translatable("{caller} ended, cancelled.")),
    "killed": (translatable("Ended, killed."), translatable("{caller} ended, killed.")),
    "unfinished": (translatable("Never finished."), translatable("{caller} never finished.")),
}
_STEPS: dict[StepKind, Template] = {
    # Translators: a step in a race, with no full stop. Begin each with {caller}, which is a letter or is left empty.
    "read": Plural("rows", "{caller} read {rows} row", "{caller} read {rows} rows"),
    # Translators: it inserted one or more rows into a table.
    "inserted": translatable("{caller} inserted"),
    "updated": Plural("rows", "{caller} updated {rows} row", "{caller} updated {rows} rows"),
    "deleted": Plural("rows", "{caller} deleted {rows} row", "{caller} deleted {rows} rows"),
    "began": translatable("{caller} began a transaction"),
    "took_lock": translatable("{caller} took the write lock"),
    "waited_for_lock": translatable("{caller} waited for the write lock"),
    "committed": translatable("{caller} committed"),
    "rolled_back": translatable("{caller} rolled back"),
    # Translators: {text} is the first word of an SQL statement.
    "ran": translatable("{caller} ran {text}"),
    "hit_constraint": translatable("{caller} broke a constraint"),
    "found_locked": translatable('{caller} got the error "{text}"'),
    "failed": translatable('{caller} got the error "{text}"'),
    # Translators: here and below, {subject} is a key of a key-value store.
    "read_key": translatable("{caller} read {subject}"),
    "set_key": translatable("{caller} set {subject}"),
    "set_expiry": translatable("{caller} gave {subject} an expiry"),
    "deleted_key": translatable("{caller} deleted {subject}"),
    "left_key": translatable("{caller} did not change {subject}"),
    "bad_expiry": translatable("{caller} gave a bad expiry"),
    # Translators: {subject} is a request, such as "POST /payments".
    "sent": translatable("{caller} sent {subject}"),
    "returned": translatable("{caller} returned {text}"),
    "raised": translatable("{caller} raised {text}"),
    "killed": translatable("{caller} was killed"),
    "worded": "{caller} {text}",
}
_STEPS_WITHOUT_ROWS: dict[StepKind, str] = {
    "read": translatable("{caller} read no row"),
    "inserted": translatable("{caller} inserted nothing"),
    "updated": translatable("{caller} updated no row"),
    "deleted": translatable("{caller} deleted no row"),
    "read_key": translatable("{caller} found no {subject}"),
    "set_key": translatable("{caller} found {subject} taken"),
    "set_expiry": translatable("{caller} found no {subject} to expire"),
    "deleted_key": translatable("{caller} found no {subject} to delete"),
}
_ENDS_IN_A_TRANSACTION: dict[tuple[StepKind, LeftOpen | None], str] = {
    ("returned", "changes"): translatable("{caller} returned {text} without committing"),
    ("raised", "changes"): translatable("{caller} raised {text} without committing"),
    ("killed", "changes"): translatable("{caller} was killed without committing"),
    ("returned", "lock"): translatable("{caller} returned {text} while holding the write lock"),
    ("raised", "lock"): translatable("{caller} raised {text} while holding the write lock"),
    ("killed", "lock"): translatable("{caller} was killed while holding the write lock"),
}


def caller(lane: str, timeline: Timeline) -> str:
    """Its name, or "" for the only caller of a run."""
    # Translators: the name of the caller that prepares the database before a race. The others are A, B, C.
    return lane or (say("Set-up") if timeline.steps else "")


def call_label(call: CallEvent) -> str:
    """A lesson's snippet is run as a whole, so its call has no name."""
    # Translators: a lesson's snippet, in place of the name of a function.
    return say("script") if call.label == "script" and not call.name else call.label


def call_began(call: CallEvent, caller: str, numbered: bool = False) -> str:
    # Translators: {label} is a call as code, such as fetch('https://api.example.test').
    template = translatable("{caller} called {label}") if caller else translatable("Called {label}")
    if numbered:
        template = (
            translatable("Call {number}: {caller} called {label}") if caller else translatable("Call {number}: {label}")
        )
    return say(template, caller=caller, label=call_label(call), number=call.number)


def call_ended(call: CallEvent, caller: str) -> str:
    return say(_CALL_ENDS[call.outcome][bool(caller)], caller=caller, text=call.text).rstrip()


def call_title(call: CallEvent, timeline: Timeline) -> str:
    """As in "call 5", where the same function is called more than once."""
    repeated = any(other.name == call.name and other.number > 1 for other in timeline.calls)
    return say("call {number}", number=call.number) if repeated else ""


def waited(wait: str, caller: str) -> str:
    return say("{caller} waited {wait}.", caller=caller, wait=wait) if caller else say("Waited {wait}.", wait=wait)


def step_taken(step: StepEvent, caller: str = "") -> str:
    """A sentence without its full stop, since steps are also told as a list."""
    template = (
        _ENDS_IN_A_TRANSACTION.get((step.kind, step.left_open))
        or (None if step.rows else _STEPS_WITHOUT_ROWS.get(step.kind))
        or (
            translatable("{caller} sent {subject} ({text})")
            if step.kind == "sent" and step.detail_text
            else _STEPS[step.kind]
        )
    )
    text = phrases.worded(step.detail_text) if step.kind == "worded" else clipped(phrases.worded(step.detail_text), 60)
    return say(template, caller=caller, rows=step.rows, subject=step.subject, text=text).strip()


def mark_label(mark: MarkEvent) -> str:
    match mark.kind:
        case "authors":
            return phrases.label(mark.label)
        case "cancel":
            return say(InContext("mark on a timeline", "cancelled"))
        case "clock_jump":
            label = (
                translatable("clock set back {seconds} s")
                if mark.seconds < 0
                else translatable("clock set forward {seconds} s")
            )
            return say(label, seconds=abs(float(mark.seconds)))
