"""All that the model is told. Nothing here reads a solution, a hint or a check's code, so it cannot leak one."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from course_app.course.model import Course, CourseExercise
from course_app.tutor.readings import find_section
from graders.authoring.checks import Check
from graders.authoring.suites.suite import Test
from graders.model.source import Language
from graders.model.verdict import SOURCE_CHECK
from graders.report.checks import source_title
from graders.report.language import clipped
from graders.words.locales import conventions

MAX_QUESTION_CHARACTERS = 2_000

# Together about 6,000 tokens at most, which a small local model can take.
_LESSON_CHARACTERS = 6_000
_PROVIDED_CHARACTERS = 3_000  # taken from the lesson's share
_TASK_CHARACTERS = 3_000
_CODE_CHARACTERS = 6_000
_RUN_CHARACTERS = 3_000
_TURN_CHARACTERS = 800
_TURNS = 3

_INSTRUCTIONS = """\
You are the tutor of a programming course. Answer the learner's question in a few plain sentences, from the lesson, \
the task, their code and the record of its run, all given below. Quote the run's own numbers. Lead them to the next \
step, and do not write the solution for them. If the material does not answer the question, say so. \
Write your answer in {reader}, and leave code as it is."""
_OUTCOMES = {
    "passed": "It passed.",
    "failed": "It failed: {message}",
    "unjudged": "The learner added faults of their own, so this run was not judged. It neither passed nor failed.",
    "unknown": "Its result is not known.",
}
_HIDDEN = "A hidden check failed. It tries a rule of the task with other values, and its record is not available."


class ShownRun(Struct, frozen=True):
    """The check that the learner is looking at, as their page shows it. A trial run is stored nowhere else."""

    check: str
    message: str = ""
    story: tuple[str, ...] = ()
    outcome: Literal["passed", "failed", "unjudged"] | None = None


class Turn(Struct, frozen=True):
    question: str
    answer: str


class Question(Struct, frozen=True):
    question: Annotated[str, Meta(min_length=1, max_length=MAX_QUESTION_CHARACTERS)]
    code: str = ""
    run: ShownRun | None = None
    earlier: tuple[Turn, ...] = ()


def messages(course: Course, exercise: CourseExercise, language: Language, asked: Question) -> list[dict[str, str]]:
    checks = exercise.spec.checks_in(language)
    check = next((each for each in checks if asked.run and each.name == asked.run.check), None)
    provided = clipped(_provided(exercise, language), _PROVIDED_CHARACTERS)
    lesson = _lesson(course, (check and check.see) or exercise.lesson_in(language) or "")
    material = {
        "Programming language": language.capitalize(),
        "Lesson": clipped(lesson, _LESSON_CHARACTERS - len(provided)),
        "Task": clipped(f"{exercise.title}\n{exercise.tasks[language].text}", _TASK_CHARACTERS),
        "Modules that the code may import": provided,
        "The learner's code": clipped(_numbered(asked.code), _CODE_CHARACTERS),
    }
    if asked.run and (check or asked.run.check == SOURCE_CHECK):
        material["The run"] = clipped(_run(asked.run, check, exercise), _RUN_CHARACTERS)
    instructions = _INSTRUCTIONS.format(reader=conventions().english_name)
    system = "\n\n".join([instructions, *(f"# {name}\n{text}" for name, text in material.items() if text)])
    conversation = [("system", system)]
    for turn in asked.earlier[-_TURNS:]:
        conversation.append(("user", clipped(turn.question, _TURN_CHARACTERS)))
        conversation.append(("assistant", clipped(turn.answer, _TURN_CHARACTERS)))
    conversation.append(("user", asked.question))
    return [{"role": role, "content": content} for role, content in conversation]


def _run(run: ShownRun, check: Check | Test | None, exercise: CourseExercise) -> str:
    if check and check.hidden:
        return _HIDDEN
    outcome = _OUTCOMES[run.outcome or ("failed" if run.message else "unknown")].format(message=run.message)
    return "\n".join([f"Check: {exercise.spec.title_of(check) if check else source_title()}", outcome, *run.story])


def _lesson(course: Course, see: str) -> str:
    """The section that teaches the rule comes first, so that it survives the clipping."""
    if not (place := find_section(course, see)):
        return ""
    lesson, first = place
    sections = [first, *(section for section in lesson.sections if section is not first)]
    return "\n".join(f"## {section.title}\n{section.text}" for section in sections)


def _provided(exercise: CourseExercise, language: Language) -> str:
    return "\n".join(f"## {module.path}\n{module.source}" for module in exercise.provided_in(language))


def _numbered(code: str) -> str:
    return "\n".join(f"{number}  {line}" for number, line in enumerate(code[:_CODE_CHARACTERS].splitlines(), 1))
