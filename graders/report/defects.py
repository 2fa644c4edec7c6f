"""Why a submission could not be judged, in words for the author or the operator."""

from msgspec.structs import asdict

from graders.model import defects
from graders.model.source import MAX_SOURCE_BYTES
from graders.protocol import OLDEST_GO
from graders.report.language import say
from graders.words.templates import Plural, Template, translatable

# Only an author meets these and the problems of libraries, so they are not translated.
_MISUSES = {
    "no_entry_point": "The starter has no public function or class. Define the one that the checks call.",
    "no_check": "There is no check. Put @check(...) above a function.",
    "bad_module_name": "Learners could not import {subject}. Give it a name of letters, digits and underscores that "
    "no library has, other than solution and submission.",
    "no_test": "There is no test that counts. Begin a function's name with `test`, and do not skip it.",
    "too_many_tests": "There are more than {subject} tests, the limit. Put several cases into one test.",
    "bad_module": "`module: {subject}` is not a name that Python can import. Use letters, digits and underscores.",
    "unknown_module": "There is no module {subject}. If that is the learner's code, put `module: {subject}` in the "
    "front matter of task.md.",
    "unknown_fixture": "This test uses the fixture {subject}, which is not defined. Pytest's "
    "plugins are not loaded, so define it in the test file or in a conftest.py beside it.",
    "bad_marker": 'The marker {subject} takes one value, as in `weight(3)` or `see("lesson#heading")`. '
    "A weight is a whole number, and not negative.",
    "test_never_runs": "The test {subject} has a `yield`, or is `async def` in a plain TestCase, so calling it runs "
    "none of its assertions. Make it a plain function, or use IsolatedAsyncioTestCase.",
    "not_in_sandbox": "{subject} works only in a test of one's own code, and not in one that grades an exercise.",
    "test_waits": "This test waits for something real, such as an event, a thread or input. "
    "Only `time.sleep` and `asyncio.sleep` let simulated time pass.",
    "tester_ended": "The process that runs the tests ended here. A test must not exit or crash it.",
    "not_live": "The check {subject} uses a generator or function of a run that is over. Those work only while their "
    "own run is judged, and not with `clients`, `database` or `store`.",
    "repeated_name": "A second {subject} hides the first. Rename one of them.",
    "never_runs": "The check {subject} is `async def` or has a `yield`, so calling it runs none of its assertions. "
    "Make it a plain function: the run that it judges has already ended.",
    "never_decides": "The check {subject} raises Doubt however often its case is played. Make it pass or fail once "
    "run.earlier is long enough.",
    "bad_server": "server must be a step such as reply(503), a function, or a list of those that is not empty. "
    "It may also be a dict of these by host name. Give each step its brackets, and pass an object in place of a class.",
    "bad_host": 'server has the key {subject}. Use a host name alone, such as "api.example.test", or "*" for the rest.',
    "not_a_step": "The server returned {subject}. Return a step, such as reply(200).",
    "step_too_late": "A function returned a step that acts before any request is sent, such as refuse(). A function "
    "sees only requests that have arrived. Put this step in the server's list, or return reset().",
    "bad_move": "calls holds {subject}. Use call(...), method(...), pause(...) or together(...).",
    "no_call": "calls must hold at least one call(...).",
    "bad_arguments": "The arguments of {subject} must be no larger than a result may be.",
    "bad_schema": "The database's script fails: {subject}",
    "too_many_callers": "At most {subject} callers can use the database at once.",
    "no_go_entry_point": "This starter has no exported function for {subject}. Name it as Go would: FetchJSON for "
    "fetch_json, and NewBreaker for the class Breaker.",
    "not_in_go": 'The check {subject} has a database or a store, which Go lacks. Give it `languages=["python"]`.',
    "no_check_in_go": "No check applies to Go. An exercise in Go needs a checks.py with at least one that does.",
}
_HANGS = "It hangs: this did not finish in {seconds} s. Look for an endless loop or a real sleep."
_LIBRARY_PROBLEMS = {
    "bad_name": "`{name}` is not a package's name. Write the list as in `libraries: [aiohttp, backoff]`.",
    "missing": "The library {name} is not installed. Install it with `{detail}`.",
    "exposes_course": "The package {name} cannot be offered, since learners could read checks or solutions in it.",
    "fails": "The library {name} cannot be imported in the sandbox: {detail}",
}
_UNREADABLE = {
    "too_large": translatable("This file is over the limit of {kibibytes} KiB."),
    "not_text": translatable(
        "This file is not UTF-8 text, nor in an encoding that a `# coding:` line names. Save it as UTF-8."
    ),
    "system": translatable("This file cannot be read: {reason}."),
    "link": translatable(
        "This is a symbolic link, which could lead to someone else's code. Only plain files are graded."
    ),
    "special": translatable("This is a pipe or a device. Only plain files are graded."),
    "empty_folder": translatable("This holds no code files."),
    "not_python": translatable("This is neither a file in a language of the exercise nor a .zip file."),
    "no_python": translatable("This work has no file in a language of the exercise. It holds: {names}."),
    "no_answer": translatable("None of these files defines the function or class that the checks call: {names}."),
    "several_answers": translatable(
        "Several files define the function or class that the checks call: {names}. Grade the one that counts by its "
        "name."
    ),
    "zip_damaged": translatable("This is not a zip file, or it is damaged."),
    "zip_locked": translatable(
        "This is packed with a password or an unusual method. Pack it again as an ordinary zip file."
    ),
    "zip_too_large": translatable(
        "This zip file is over a limit: it has too many files, bytes or levels of zip files inside."
    ),
}


def explain(defect: defects.AnyDefect) -> str:
    template: Template
    match defect:
        case defects.Crashed():
            template = "{name}: {text}"
        case defects.Hung():
            template = _HANGS
        case defects.Misuse():
            template = _MISUSES[defect.kind]
        case defects.LibraryProblem():
            template = _LIBRARY_PROBLEMS[defect.kind]
        case defects.Unreadable():
            template = _UNREADABLE[defect.kind]
        case defects.UnknownExercise():
            template = translatable("The course has no working exercise {exercise}.")
        case defects.LanguageNotOffered():
            template = translatable("The exercise {exercise} is not offered in Go.")
        case defects.GoMissing() if defect.cause:
            template = translatable("The standard library of {found} could not be prepared for grading: {cause}")
        case defects.GoMissing() if defect.found:
            template = translatable(
                "Go code needs Go {oldest_go} or newer, and this machine has {found}. Install a newer one."
            )
        case defects.GoMissing():
            template = translatable(
                "Go code needs Go {oldest_go} or newer, on Linux. Install it from https://go.dev/dl/ or with your "
                "package manager, and put `go` on the PATH."
            )
        case defects.GaveUp() if defect.cause:
            template = Plural(
                "tries", "The grader failed {tries} time: {cause}", "The grader failed {tries} times: {cause}"
            )
        case defects.GaveUp():
            template = Plural(
                "tries",
                "Gave up after {tries} attempt. The queue's error log says why.",
                "Gave up after {tries} attempts. The queue's error log says why.",
            )
        case defects.WordedDefect():
            template = "{text}"
    return say(template, **asdict(defect), kibibytes=MAX_SOURCE_BYTES // 1024, oldest_go=".".join(map(str, OLDEST_GO)))


def explain_with_place(defect: defects.AnyDefect | None) -> str:
    """In the form that editors link: `path:line: message`. Empty if there is no defect."""
    if defect is None:
        return ""
    place = f"{defect.path}:{defect.line}" if defect.line else defect.path
    return f"{place}: {explain(defect)}" if place else explain(defect)
