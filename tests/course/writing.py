"""Small courses for tests to write."""

import re
from pathlib import Path
from textwrap import dedent

import polib
from click.testing import CliRunner

from course_app.cli import main
from course_app.course.loading import load_course

DOCS = Path(__file__).parents[2] / "docs"

QUIZ = """
> [!QUIZ] sky
> What colour is the sky?
>
> - [ ] Green
>   - That is grass.
> - [x] Blue
>
> Rayleigh explained it.
"""


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
    return folder


def exercise(name="double", **changes):
    """The files of a plain exercise. A keyword replaces one by its stem."""
    files = {
        "task.md": f"# {name.capitalize()}\n\nWrite `double(number)`.\n",
        "starter.py": "def double(number):\n    pass\n",
        "solution.py": "def double(number):\n    return 2 * number\n",
        "checks.py": """
            from graders import call, check


            @check(calls=[call(3)])
            def doubles(run):
                assert run.result == 6, f"You returned {run.result}."
        """,
    }
    return {f"exercises/{name}/{file}": changes.get(Path(file).stem, text) for file, text in files.items()}


def in_go(name="double"):
    """The files that offer the plain exercise in Go."""
    code = "package solution\n\nfunc Double(number int) int {{\n\treturn {}\n}}\n"
    return {f"exercises/{name}/starter.go": code.format(0), f"exercises/{name}/solution.go": code.format("2 * number")}


def embed(name):
    return f"\n[Exercise](../exercises/{name}/task.md)\n"


def course_of(folder, files):
    return load_course(write(folder, files))


def html_of(lesson):
    return "".join(block for block in lesson.blocks if isinstance(block, str))


def places(problems, folder):
    return [f"{problem.file(folder)}:{problem.line}" for problem in problems]


def fences(page, language):
    """The outermost fenced blocks of a page of the docs that are in this language."""
    blocks = re.findall(
        r"^(`{3,})(.*?)\n(.*?)^\1$", (DOCS / page).read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )
    return [text for _, info, text in blocks if info == language]


def reference_course(folder):
    """Every example of docs/lessons.md, as one lesson with its exercise, and a second lesson to lead on to."""
    *lesson, glossary, task = fences("lessons.md", "markdown")
    files = {
        "lessons/04-errors.md": "\n".join(
            [*lesson, "## The crowd\n\nBeware [the herd](glossary.md#thundering-herd).\n"]
        ),
        "lessons/04-errors.py": fences("lessons.md", "python")[0],
        "lessons/05-backoff.md": "# Backoff\n\nWait longer each time.\n",
        "lessons/images/lost-response.svg": fences("lessons.md", "xml")[0],
        "lessons/glossary.md": glossary,
    }
    return write(folder, files | exercise("first-retry", task=task))


def fill_in(path, translations, **headers):
    """Does a translator's work. A function is asked for every entry, and a list holds the forms of a plural."""
    po_file = polib.pofile(str(path), wrapwidth=0)
    for entry in po_file:
        text = translations(entry.msgid) if callable(translations) else translations.get(entry.msgid)
        if isinstance(text, list):
            entry.msgstr_plural = dict(enumerate(text))
        elif text:
            entry.msgstr = text
    po_file.metadata |= headers
    po_file.save()
    return path


def translate(folder, *arguments):
    return CliRunner().invoke(main, ["translate", *arguments], env={"RETRYLAB_COURSE": str(folder)})
