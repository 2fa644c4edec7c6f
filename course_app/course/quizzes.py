"""Quick checks: a block quote marked `[!QUIZ] id` that holds a question and a task list of choices."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from markupsafe import Markup

from course_app.course.document import Document
from course_app.course.highlighting import highlight
from course_app.course.layout import ID_RULE, is_id
from course_app.course.markdown import Tokens, children, is_fence, joined, line_of, original_text, render
from course_app.course.model import Choice, Quiz
from course_app.course.snippets import is_snippet, take_snippet


def is_quiz(element: Tokens) -> bool:
    return element[0].meta.get("marker") == "QUIZ"


def read_quiz(document: Document, element: Tokens) -> Quiz | None:
    """None, with every problem reported, for a quick check that cannot be asked."""
    quiz_id, *options = element[0].meta["arguments"] or [""]
    rest = deque(children(element))
    question: list[Markup] = []
    snippet = None
    while rest and not _is_choices(rest[0]):
        part = rest.popleft()
        if is_snippet(part[0]) and not snippet:
            snippet = take_snippet(document, part[0], rest, quiz_id)
            question.append(highlight(snippet.code.removesuffix("\n"), snippet.language))
            if snippet.output is not None:
                break
        else:
            question.append(render(part))
        if is_fence(part[0], "output"):
            remedy = "Put it directly after the `run` block whose output is to be predicted."
            document.report(line_of(part[0]), "This output block would show the answer.", remedy)
            return None

    items = children(rest.popleft()) if rest and _is_choices(rest[0]) else []
    choices = tuple(map(_read_choice, items))
    right = [choice for choice in choices if choice.right]
    kind: Literal["one", "several", "typed"] = "several" if len(right) > 1 or "several" in options else "one"
    if snippet and snippet.output is not None:
        kind = "typed"
        document.leave_untranslated(joined(part for item in items for part in children(item)[:1]))
    elif snippet and right:
        snippet = replace(snippet, output=right[0].text)

    quiz = Quiz(quiz_id, line_of(element[0]), kind, Markup().join(question), choices, render(joined(rest)), snippet)
    problems = [*_heading_problems(quiz, options), *_answer_problems(quiz), *_choice_problems(quiz, items)]
    for problem in problems:
        document.report(*problem)
    return None if problems else quiz


def _is_choices(element: Tokens) -> bool:
    return element[0].type.endswith("list_open") and any("checked" in item[0].meta for item in children(element))


def _read_choice(item: Tokens) -> Choice:
    parts = children(item)
    explanation: Tokens = []
    if parts and parts[-1][0].type == "bullet_list_open":
        explanation = joined([bullet[1:-1] for bullet in children(parts.pop())])
    for token in explanation:
        token.hidden = False  # a tight list hides its paragraphs' tags
    label = joined([part[1:-1] if part[0].type == "paragraph_open" else part for part in parts])
    return Choice(render(label), original_text(label).strip(), bool(item[0].meta.get("checked")), render(explanation))


def _heading_problems(quiz: Quiz, options: list[str]) -> Iterator[tuple[int, str, str]]:
    if not is_id(quiz.id):
        yield quiz.line, "This quick check needs an id.", f"Start it with `> [!QUIZ] my-id`. {ID_RULE}"
    if set(options) - {"several"}:
        remedy = "Only `several` may follow the id. Start the question on the next line."
        yield quiz.line, f"A quick check has no option `{' '.join(options)}`.", remedy
    if not quiz.question.strip():
        yield quiz.line, "This quick check asks nothing.", "Write the question above the choices."


def _answer_problems(quiz: Quiz) -> Iterator[tuple[int, str, str]]:
    ticked = any(choice.right for choice in quiz.choices)
    if quiz.kind == "typed":
        if ticked:
            yield quiz.line, "This quick check has an output block and a ticked choice.", "Keep one of the two."
        if quiz.snippet and not (quiz.snippet.output or "").strip():
            yield quiz.line, "There is no output to predict.", "Put what the code prints in the output block."
    elif len(quiz.choices) < 2:
        yield quiz.line, "This quick check has fewer than two choices.", "List them as `- [ ] wrong` and `- [x] right`."
    elif not ticked:
        yield quiz.line, "This quick check has no right answer.", "Tick one: `- [x]`."
    elif quiz.kind == "several" and quiz.snippet:
        yield quiz.line, "Code has only one output.", "Tick one choice, or remove `run` from the fence."


def _choice_problems(quiz: Quiz, items: list[Tokens]) -> Iterator[tuple[int, str, str]]:
    seen = set()
    for choice, item in zip(quiz.choices, items, strict=True):
        line = line_of(item[0])
        if "checked" not in item[0].meta:
            yield line, "This choice has no box.", "Start it with `- [ ]` or `- [x]`, or indent it as an explanation."
        elif not choice.right and not choice.explanation:
            yield line, "This wrong choice has no explanation.", "Say why it is wrong in an indented bullet under it."
        if choice.text in seen:
            yield line, "This choice repeats an earlier one.", "Reword or remove it."
        seen.add(choice.text)
