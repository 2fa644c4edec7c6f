"""A sentence for each call, step and mark of a run."""

from graders.model.events import CallEvent, MarkEvent, StepEvent, Timeline
from graders.model.kinds import CallOutcome, LeftOpen, StepKind
from graders.report import phrases
from graders.report.language import clipped, say
from graders.words.templates import Plural, Template

# Each has a form for the only caller, and one that names the caller.
_CALL_ENDS: dict[CallOutcome, tuple[str, str]] = {
    "returned": ("Returned {text}", "{caller} returned {text}"),
    "raised": ("Raised {text}", "{caller} raised {text}"),
    "cancelled": ("Ended, cancelled.", "{caller} ended, cancelled."),
    "killed": ("Ended, killed.", "{caller} ended, killed."),
    "unfinished": ("Never finished.", "{caller} never finished."),
}
_STEPS: dict[StepKind, Template] = {
    "read": Plural("rows", "{caller} read {rows} row", "{caller} read {rows} rows"),
    "inserted": "{caller} inserted",
    "updated": Plural("rows", "{caller} updated {rows} row", "{caller} updated {rows} rows"),
    "deleted": Plural("rows", "{caller} deleted {rows} row", "{caller} deleted {rows} rows"),
    "began": "{caller} began a transaction",
    "took_lock": "{caller} took the write lock",
    "waited_for_lock": "{caller} waited for the write lock",
    "committed": "{caller} committed",
    "rolled_back": "{caller} rolled back",
    "ran": "{caller} ran {text}",
    "hit_constraint": "{caller} hit a constraint",
    "found_locked": '{caller} got the error "{text}"',
    "failed": '{caller} got the error "{text}"',
    "read_key": "{caller} read {subject}",
    "set_key": "{caller} set {subject}",
    "set_expiry": "{caller} gave {subject} an expiry",
    "deleted_key": "{caller} deleted {subject}",
    "left_key": "{caller} left {subject} alone",
    "bad_expiry": "{caller} gave a bad expiry",
    "sent": "{caller} sent {subject}",
    "returned": "{caller} returned {text}",
    "raised": "{caller} raised {text}",
    "killed": "{caller} was killed",
    "worded": "{caller} {text}",
}
_STEPS_WITHOUT_ROWS: dict[StepKind, str] = {
    "read": "{caller} read no row",
    "inserted": "{caller} inserted nothing",
    "updated": "{caller} updated no row",
    "deleted": "{caller} deleted no row",
    "read_key": "{caller} found no {subject}",
    "set_key": "{caller} found {subject} taken",
    "set_expiry": "{caller} found no {subject} to expire",
    "deleted_key": "{caller} found no {subject} to delete",
}
_ENDS_IN_A_TRANSACTION: dict[tuple[StepKind, LeftOpen | None], str] = {
    ("returned", "changes"): "{caller} returned {text} without committing",
    ("raised", "changes"): "{caller} raised {text} without committing",
    ("killed", "changes"): "{caller} was killed without committing",
    ("returned", "lock"): "{caller} returned {text} while holding the write lock",
    ("raised", "lock"): "{caller} raised {text} while holding the write lock",
    ("killed", "lock"): "{caller} was killed while holding the write lock",
}


def caller(lane: str, timeline: Timeline) -> str:
    """Its name, or "" for the only caller of a run."""
    return lane or (say("Set-up") if timeline.steps else "")


def call_began(call: CallEvent, caller: str, numbered: bool = False) -> str:
    if numbered:
        template = "Call {number}: {caller} called {label}" if caller else "Call {number}: {label}"
    else:
        template = "{caller} called {label}" if caller else "Called {label}"
    return say(template, caller=caller, label=call.label, number=call.number)


def call_ended(call: CallEvent, caller: str) -> str:
    return say(_CALL_ENDS[call.outcome][bool(caller)], caller=caller, text=call.text).rstrip()


def call_title(call: CallEvent, timeline: Timeline) -> str:
    """As in "call 5", where the same function is called more than once."""
    repeated = any(other.name == call.name and other.number > 1 for other in timeline.calls)
    return say("call {number}", number=call.number) if repeated else ""


def waited(wait: str, caller: str) -> str:
    return say("{caller} waited {wait}." if caller else "Waited {wait}.", caller=caller, wait=wait)


def step_taken(step: StepEvent, caller: str = "") -> str:
    """A sentence without its full stop, since steps are also told as a list."""
    template = (
        _ENDS_IN_A_TRANSACTION.get((step.kind, step.left_open))
        or (None if step.rows else _STEPS_WITHOUT_ROWS.get(step.kind))
        or ("{caller} sent {subject} ({text})" if step.kind == "sent" and step.detail_text else _STEPS[step.kind])
    )
    text = phrases.worded(step.detail_text) if step.kind == "worded" else clipped(phrases.worded(step.detail_text), 60)
    return say(template, caller=caller, rows=step.rows, subject=step.subject, text=text).strip()


def mark_label(mark: MarkEvent) -> str:
    match mark.kind:
        case "authors":
            return phrases.label(mark.label)
        case "cancel":
            return say("cancelled")
        case "clock_jump":
            label = "clock set back {seconds} s" if mark.seconds < 0 else "clock set forward {seconds} s"
            return say(label, seconds=abs(float(mark.seconds)))
