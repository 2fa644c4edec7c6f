"""Runnable code in a lesson: a `python run` or `go run` fence, and the `output` fence that follows it."""

from collections import deque
from collections.abc import Iterable

from markdown_it.token import Token

from course_app.course.document import Document
from course_app.course.markdown import Tokens, is_fence, line_of
from course_app.course.model import Snippet
from course_app.course.problems import Problem
from course_app.course.references import suggestion
from graders.authoring.scenarios import load_scenarios
from graders.model.errors import AuthorError
from graders.model.source import Language

_LANGUAGES: dict[str, Language] = {"python": "python", "py": "python", "go": "go", "golang": "go"}


def is_snippet(token: Token) -> bool:
    return token.type == "fence" and "run" in token.info.split()[1:]


def take_snippet(document: Document, fence: Token, following: deque[Tokens], snippet_id: str) -> Snippet:
    """Read the snippet that `fence` opens, taking its output off the front of `following`."""
    line = line_of(fence)
    language, *options = fence.info.split()
    if language.lower() not in _LANGUAGES:
        document.report(line, f"Only Python and Go can be run, not {language}.", "Remove `run` from this fence.")

    scenario = None
    for option in options:
        if option.startswith("scenario="):
            scenario = option.removeprefix("scenario=").strip("\"'")
        elif option not in ("run", "raises", "hangs"):
            remedy = "The options are `scenario=NAME`, and `raises` or `hangs`."
            document.report(line, f"A snippet has no option `{option}`.", remedy)

    shown = following.popleft()[0] if following and is_fence(following[0][0], "output") else None
    return Snippet(
        id=snippet_id,
        line=line,
        code=fence.content,
        scenarios=document.path.with_suffix(".py") if scenario else None,
        scenario=scenario,
        ending="raises" if "raises" in options else "hangs" if "hangs" in options else "returns",
        output=shown.content if shown else None,
        language=_LANGUAGES.get(language.lower(), "python"),
    )


def read_scenarios(document: Document, snippets: Iterable[Snippet | None]) -> frozenset[str]:
    """The names in the file beside the lesson, which must include every one that a snippet asks for."""
    path = document.path.with_suffix(".py")
    try:
        names = frozenset(load_scenarios(path) if path.exists() else ())
    except AuthorError as error:
        document.problems.append(Problem.from_defect(error.defect))
        return frozenset()
    for snippet in snippets:
        if snippet and snippet.scenario and snippet.scenario not in names:
            remedy = suggestion(snippet.scenario, names, f"Define it in {path.name}, beside the lesson.")
            document.report(snippet.line, f"There is no scenario `{snippet.scenario}`.", remedy)
    return names
