"""One task for Python and Go, and lessons in Go."""

import pytest

from course_app.course.restrictions import Restrictions, restrict
from tests.course.writing import course_of, embed, exercise, fences, in_go, places


def test_each_language_reads_the_shared_text_and_its_own_passages(tmp_path):
    course = course_of(tmp_path, exercise(task=fences("lessons.md", "md")[0]) | in_go())
    python, go = course.exercises["double"].tasks.values()
    assert not course.problems
    assert python.text == "Write fetch(url), which asks again when the server says 503.\nMake up to three attempts."
    assert python.html.count("<li>") == 1
    assert go.text.startswith("Write Fetch(ctx, url), which")
    assert go.text.endswith("attempts.\nClose the body of every response.")
    assert (len(python.hints), len(go.hints)) == (2, 3)
    assert "for range 3" in go.hints[1]
    assert go.solution.startswith("package solution")
    exam = restrict(course, Restrictions(without_hints=frozenset({"double"})))
    assert [task.hints for task in exam.exercises["double"].tasks.values()] == [(), ()]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("<python>\none\n\ntwo\n</python>\n<go>\n[gone](../gone/task.md)\n</go>\n", [9]),
        ("<go>a\nb</go> c\n\n![](../../lessons/gone.png)\n", [6, 6]),
        ("Text\n\n<go>never closed\n", [5]),
        ("<go>a\n<python>b</python>\n", [3]),
        ("<go>a\n</python>\n", [4]),
    ],
)
def test_a_problem_is_reported_once_at_its_line_in_the_file(tmp_path, text, lines):
    course = course_of(tmp_path, exercise(task=f"# Double\n\n{text}") | in_go())
    assert places(course.problems, tmp_path) == [f"exercises/double/task.md:{line}" for line in lines]


def test_a_go_lesson_shares_an_exercise_with_a_python_lesson(tmp_path):
    snippet = fences("lessons.md", "md")[1]
    lessons = {
        "lessons/1-python.md": f"# Python\n{embed('double')}",
        "lessons/2-go.md": f"---\ncode_language: go\n---\n# Go\n\n{snippet}{embed('double')}",
        "lessons/2-go.py": fences("lessons.md", "python")[0],
    }
    course = course_of(tmp_path, exercise() | in_go() | lessons)
    double, lesson = course.exercises["double"], course.lessons["go"]
    assert not course.problems
    assert (double.lesson_in("python"), double.lesson_in("go"), double.opens_in(lesson)) == ("python", "go", "go")
    assert (lesson.snippets["1"].language, lesson.snippets["1"].output) == ("go", "503\n")


def test_go_answers_are_never_published(tmp_path):
    links = "[a](solution.go) [b](accepted/short.go) [c](example.go)"
    files = {f"exercises/double/{name}.go": "package solution\n" for name in ("accepted/short", "example")}
    course = course_of(tmp_path, exercise(task=f"# Double\n\n{links}\n") | in_go() | files)
    assert course.files == {"exercises/double/example.go"}
