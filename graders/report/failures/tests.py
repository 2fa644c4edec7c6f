"""Sentences for a test of a pytest or unittest file."""

from graders.model.failures import tests
from graders.report.failures.base import NEW_LINE, word
from graders.words.templates import translatable

_OBSTACLES: dict[tests.Obstacle | None, str] = {
    "compared": translatable(
        "The test compared an object of the class {subject} with plain data. Such an object equals no number, string, "
        "list or dict here, whatever its own methods say."
    ),
    "read": translatable("Your code asked one of the test's objects for `{subject}`, which it is not allowed to read."),
    "written": translatable(
        "Your code tried to change `{subject}` of one of the test's objects. It can call such an object's methods, "
        "and can change only the fields of a dataclass."
    ),
    "files": translatable("The test and your code share no files, since your code runs in the sandbox."),
}
_SUBTEST = translatable("This was in the subtest {subtest}.")


def _statement(failure: tests.FailedTest | tests.RaisedInTest) -> str:
    """Backticks mark code, which cannot hold a line break."""
    return "{statement}" if {"\n", "`"} & set(failure.statement or "") else "`{statement}`"


word(
    tests.FailedTest,
    lambda failure: "{message}" if failure.message else translatable("An assertion did not hold."),
    NEW_LINE,
    lambda failure: failure.statement and translatable("The test failed at this statement:"),
    NEW_LINE,
    _statement,
    NEW_LINE,
    _SUBTEST,
    lambda failure: _OBSTACLES.get(failure.obstacle),
)
word(
    tests.RaisedInTest,
    lambda failure: (
        translatable("The test was at this statement:")
        if failure.statement
        else translatable("The test did not expect that.")
    ),
    NEW_LINE,
    _statement,
    NEW_LINE,
    _SUBTEST,
    lambda failure: _OBSTACLES.get(failure.obstacle),
)
word(
    tests.SkippedItself,
    translatable("The test skipped itself, and so did not pass."),
    translatable("Its reason: {reason}"),
)
