"""Why a submission could not be judged. None of these is the learner's doing."""

from typing import Literal

from msgspec import Struct


class Defect(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True):
    path: str = ""  # of the file at fault
    line: int | None = None


class Crashed(Defect, frozen=True):
    """The author's code raised."""

    name: str
    text: str


class Hung(Defect, frozen=True):
    seconds: float


class Misuse(Defect, frozen=True):
    """The author's files break a rule of the authoring API."""

    kind: Literal[
        "no_entry_point",
        "no_check",
        "no_test",
        "too_many_tests",
        "bad_module",
        "unknown_module",
        "unknown_fixture",
        "bad_marker",
        "test_never_runs",
        "not_in_sandbox",
        "test_waits",
        "tester_ended",
        "not_live",
        "bad_module_name",
        "repeated_name",
        "never_runs",
        "never_decides",
        "bad_server",
        "bad_host",
        "not_a_step",
        "step_too_late",
        "bad_move",
        "no_call",
        "bad_arguments",
        "bad_schema",
        "too_many_callers",
        "no_go_entry_point",
        "not_in_go",
        "no_check_in_go",
    ]
    subject: str = ""  # the name, value, limit or SQL error that it is about


class LibraryProblem(Defect, frozen=True):
    """A library that an exercise lists cannot be offered."""

    kind: Literal["bad_name", "missing", "exposes_course", "fails"]
    name: str
    detail: str = ""  # the command that installs it, or what importing it raised


class Unreadable(Defect, frozen=True):
    kind: Literal[
        "too_large",
        "not_text",
        "system",
        "link",
        "special",
        "empty_folder",
        "not_python",
        "no_python",
        "no_answer",
        "several_answers",
        "zip_damaged",
        "zip_locked",
        "zip_too_large",
    ]
    reason: str = ""  # the operating system's
    names: tuple[str, ...] = ()  # of the files that were handed in


class UnknownExercise(Defect, frozen=True):
    exercise: str


class LanguageNotOffered(Defect, frozen=True):
    exercise: str


class GoMissing(Defect, frozen=True):
    """This machine has no Go that the grader can use."""

    found: str = ""  # the version that it has
    cause: str = ""  # why that version's standard library could not be prepared


class GaveUp(Defect, frozen=True):
    """The platform failed every time that it tried."""

    tries: int
    cause: str = ""


class WordedDefect(Defect, frozen=True):
    """Format 1 stored a sentence instead of facts."""

    text: str


AnyDefect = (
    Crashed
    | Hung
    | Misuse
    | LibraryProblem
    | Unreadable
    | UnknownExercise
    | LanguageNotOffered
    | GoMissing
    | GaveUp
    | WordedDefect
)
