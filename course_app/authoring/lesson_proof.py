"""The proof of a lesson: every snippet ends as its fence says, and prints what the lesson shows."""

from collections.abc import Iterator

from course_app.authoring.exercise_proof import authors_fault
from course_app.batch.grading import with_retries
from course_app.course.model import Lesson, Snippet
from course_app.course.problems import Problem
from course_app.reading.answers import same_output
from graders.grader import Grader
from graders.model.failures.endings import EndlessWait
from graders.model.verdict import Verdict
from graders.report.checks import gist
from graders.toolchain import runnable_languages

ELISION = "[...]"

_ENDINGS = {"returns": "runs to its end", "raises": "ends in an exception", "hangs": "waits for ever"}


def prove_lesson(grader: Grader, lesson: Lesson) -> list[Problem]:
    problems: list[Problem] = []
    predicted = [quiz.snippet for quiz in lesson.quizzes.values() if quiz.snippet]
    for snippet in [*lesson.snippets.values(), *predicted]:
        is_playable = not snippet.scenario or snippet.scenario in lesson.scenarios  # loading has reported the others
        if is_playable and snippet.language in runnable_languages():
            problems += _prove_snippet(grader, lesson, snippet, predicted=snippet in predicted)
    return problems


def shows(shown: str, printed: str) -> bool:
    """Whether an output block, in which `[...]` stands for any text, is true to what was printed."""
    first, *others = _tidy(shown).split(ELISION)
    printed = _tidy(printed)
    if not others or not printed.startswith(first):
        return printed == first
    position = len(first)
    for piece in others[:-1]:
        if (position := printed.find(piece, position)) < 0:
            return False
        position += len(piece)
    return printed[position:].endswith(others[-1])


def _prove_snippet(grader: Grader, lesson: Lesson, snippet: Snippet, *, predicted: bool) -> Iterator[Problem]:
    verdict = with_retries(
        lambda: grader.snippet(
            snippet.code, scenarios=snippet.scenarios, scenario=snippet.scenario, language=snippet.language
        )
    )
    if verdict.status == "error":
        yield authors_fault(verdict, lesson.path.with_suffix(".py"), "Correct the scenario.")
        return
    result, ending = verdict.checks[0], _ending(verdict)
    if ending != snippet.ending:
        line = snippet.line + (result.line or 0)
        if ending is None:
            yield Problem(lesson.path, line, f"This snippet cannot run. {gist(result)}", "Correct its code.")
        else:
            option = f"take `{snippet.ending}` off" if ending == "returns" else f"put `{ending}` on"
            message = f"This snippet {_ENDINGS[ending]}. {gist(result)}".strip()
            yield Problem(lesson.path, line, message, f"Correct its code or, if that is meant, {option} its fence.")
        return

    printed = _transcript(verdict)
    if snippet.output is not None and not (same_output if predicted else shows)(snippet.output, printed):
        what = "The answer to this quick check" if predicted else "The output shown"
        message = f"{what} is not what the snippet prints, which is:\n{_tidy(printed) or '(nothing)'}"
        yield Problem(lesson.path, snippet.line, message, "Put that in its place, or correct the code.")


def _ending(verdict: Verdict) -> str | None:
    """None for a snippet that a limit stopped."""
    if verdict.status == "passed":
        return "returns"
    if verdict.history and verdict.history[0].calls and verdict.history[0].calls[-1].outcome == "raised":
        return "raises"
    return "hangs" if isinstance(verdict.checks[0].failure, EndlessWait) else None


def _transcript(verdict: Verdict) -> str:
    timeline = verdict.history[0]
    printed = "".join(each.text for each in timeline.prints)
    if _ending(verdict) != "raises":
        return printed
    return printed.removesuffix("\n") + ("\n" if printed else "") + timeline.calls[-1].text


def _tidy(output: str) -> str:
    return "\n".join(line.rstrip() for line in output.split("\n")).strip("\n")
