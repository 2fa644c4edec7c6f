"""All that the model is told. Nothing here reads a solution, a hint or a check's code, so it cannot leak one."""

from typing import Annotated

from msgspec import Meta, Struct

from course_app.course.model import Course, CourseExercise
from course_app.tutor.readings import find_section
from graders.report.wording import clipped

MAX_QUESTION_CHARACTERS = 2_000

# Together about 6,000 tokens at most, which a small local model can take.
_LESSON_CHARACTERS = 6_000
_TASK_CHARACTERS = 3_000
_CODE_CHARACTERS = 6_000
_RUN_CHARACTERS = 3_000
_TURN_CHARACTERS = 800
_TURNS = 3

_INSTRUCTIONS = """\
You are the tutor of a programming course. Answer the learner's question in a few plain sentences, from the lesson, \
the task, their code and the record of its run, all given below. Quote the run's own numbers. Lead them to the next \
step, and do not write the solution for them. If the material does not answer the question, say so."""


class Run(Struct, frozen=True):
    """The check that the learner is looking at, as their page shows it. A trial run is stored nowhere else."""

    check: str
    message: str = ""
    story: tuple[str, ...] = ()


class Turn(Struct, frozen=True):
    question: str
    answer: str


class Question(Struct, frozen=True):
    question: Annotated[str, Meta(min_length=1, max_length=MAX_QUESTION_CHARACTERS)]
    code: str = ""
    run: Run | None = None
    earlier: tuple[Turn, ...] = ()


def messages(course: Course, exercise: CourseExercise, asked: Question) -> list[dict[str, str]]:
    visible = {check.name: check for check in exercise.spec.checks if not check.hidden}
    check = visible.get(asked.run.check) if asked.run else None
    material = {
        "Lesson": clipped(_lesson(course, (check and check.see) or exercise.lesson_id or ""), _LESSON_CHARACTERS),
        "Task": clipped(f"{exercise.title}\n{exercise.task_text}", _TASK_CHARACTERS),
        "The learner's code": clipped(_numbered(asked.code), _CODE_CHARACTERS),
    }
    if check and asked.run:
        outcome = f"It failed: {asked.run.message}" if asked.run.message else "It passed."
        material["The run"] = clipped("\n".join([f"Check: {check.title}", outcome, *asked.run.story]), _RUN_CHARACTERS)

    system = "\n\n".join([_INSTRUCTIONS, *(f"# {name}\n{text}" for name, text in material.items() if text)])
    conversation = [("system", system)]
    for turn in asked.earlier[-_TURNS:]:
        conversation.append(("user", clipped(turn.question, _TURN_CHARACTERS)))
        conversation.append(("assistant", clipped(turn.answer, _TURN_CHARACTERS)))
    conversation.append(("user", asked.question))
    return [{"role": role, "content": content} for role, content in conversation]


def _lesson(course: Course, see: str) -> str:
    """The section that teaches the rule comes first, so that it survives the clipping."""
    if not (place := find_section(course, see)):
        return ""
    lesson, first = place
    sections = [first, *(section for section in lesson.sections if section is not first)]
    return "\n".join(f"## {section.title}\n{section.text}" for section in sections)


def _numbered(code: str) -> str:
    return "\n".join(f"{number}  {line}" for number, line in enumerate(code[:_CODE_CHARACTERS].splitlines(), 1))
