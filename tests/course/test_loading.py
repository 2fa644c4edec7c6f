import pytest

from course_app.course.loading import CourseReader, load_course
from tests.course.writing import QUIZ, course_of, embed, exercise, html_of, places, reference_course, write


def test_minimal_files_make_a_course(tmp_path):
    course = course_of(tmp_path / "physics", {"lessons/intro.md": "# Intro", **exercise()})
    assert course.problems == ()
    assert (course.title, list(course.lessons), list(course.exercises)) == ("physics", ["intro"], ["double"])
    assert course.exercises["double"].lesson_id is None


def test_numbers_order_lessons_and_are_no_part_of_their_ids(tmp_path):
    names = ["10-late", "9-early", "appendix", "404", "_draft", "README", "glossary"]
    course = course_of(tmp_path, {f"lessons/{name}.md": f"# {name}" for name in names})
    assert [(lesson.number, key) for key, lesson in course.lessons.items()] == [
        (1, "early"),
        (2, "late"),
        (3, "404"),
        (4, "appendix"),
    ]
    assert course.title == "README"


def test_a_part_lasts_until_the_next_and_the_language_is_inherited(tmp_path):
    course = course_of(
        tmp_path,
        {
            "lessons/README.md": "---\nlanguage: no\n---\n# Kurs",
            "lessons/1-a.md": "---\npart: One\n---\n# A",
            "lessons/2-b.md": "---\nlanguage: my\n---\n# B",
            "lessons/3-c.md": "---\npart: Two\n---\n# C",
        },
    )
    assert [(part, [each.id for each in lessons]) for part, lessons in course.parts] == [
        ("One", ["a", "b"]),
        ("Two", ["c"]),
    ]
    assert [lesson.language for lesson in course.lessons.values()] == ["no", "my", "no"]


def test_exercises_take_their_place_from_the_first_lesson_to_embed_them(tmp_path):
    lessons = {
        "lessons/1-one.md": f"# One\n\nSee [a](../exercises/a/task.md) later.\n{embed('c')}",
        "lessons/2-two.md": f"# Two\n{embed('b')}{embed('c')}",
    }
    course = course_of(tmp_path, lessons | exercise("a") | exercise("b") | exercise("c"))
    assert [(key, each.lesson_id) for key, each in course.exercises.items()] == [
        ("c", "one"),
        ("b", "two"),
        ("a", None),
    ]


@pytest.mark.parametrize(
    "hints",
    [
        "## Hints\n\n1. First\n2. Second\n",
        "## Hints\n\n- First\n\n- Second\n",
        "## Hint 1\n\nFirst\n\n## Hint 2\n\nSecond\n",
        "## Hints\n\n### A nudge\n\nFirst\n\n### The answer\n\nSecond\n",
    ],
)
def test_hints_are_staged_and_kept_out_of_the_task(tmp_path, hints):
    task = f"# Title\n\nDo it.\n\n{hints}\n## Notes\n\nMore.\n"
    loaded = course_of(tmp_path, exercise(task=task)).exercises["double"]
    assert loaded.tasks["python"].hints == ("<p>First</p>\n", "<p>Second</p>\n")
    assert loaded.tasks["python"].text == "Do it.\nNotes\nMore."
    assert "First" not in loaded.tasks["python"].html


def test_files_saved_on_windows_read_like_clean_ones(tmp_path):
    clean, windows = load_course(reference_course(tmp_path / "a")), reference_course(tmp_path / "b")
    for path in [*windows.rglob("*.md"), *windows.rglob("*.py")]:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    course = load_course(windows)

    assert course.problems == ()
    assert course.exercises["first-retry"].spec.version == clean.exercises["first-retry"].spec.version
    assert html_of(course.lessons["errors"]) == html_of(clean.lessons["errors"])
    assert course.lessons["errors"].part == "Talking to a server"
    assert course.lessons["errors"].snippets["1"].code == clean.lessons["errors"].snippets["1"].code
    assert course.exercises["first-retry"].tasks["python"].hints == clean.exercises["first-retry"].tasks["python"].hints


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 3), ("utf-16", 1)])
def test_another_encoding_is_named(tmp_path, encoding, line):
    text = "# Title\n\nCafé"
    [problem] = course_of(tmp_path, {"lessons/a.md": text.encode(encoding)}).problems
    assert (problem.line, problem.message) == (line, "This file is not UTF-8 text.")


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("[x](missing.md)", 3, "no lesson `missing`"),
        ("One\ntwo [x](#nowhere)", 4, "no heading `nowhere`"),
        ("| a |\n|---|\n| [x](glossary.md#what) |", 5, "no term `what`"),
        ("![A picture](gone.png)", 3, "no file lessons/gone.png"),
        ("![](a.png)", 3, "no description"),
        ("![A picture](https://example.test/a.png)", 3, "other sites"),
        ("[x](../exercises/nothing/task.md)", 3, "no exercise `nothing`"),
        ("[x](../exercises/double/solution.py)", 3, "does not publish"),
        ("[x](../../outside.pdf)", 3, "does not publish"),
        ("> [!NOTE] With a title\n> Text", 3, "callout cannot be read"),
        ("Text\n##\u00a0Pasted", 4, "no-break space"),
        (f"[x]({'a' * 300}.pdf)", 3, "no file"),
        ("```python\nnever closed", 3, "never ends"),
        ("<!-- never closed", 3, "never ends"),
        ("```python run fast\n```", 3, "no option `fast`"),
        ("```python run scenario=flaky\n```", 3, "no scenario `flaky`"),
        ("```js run\n```", 3, "Only Python and Go"),
        ("```output\n1\n```", 3, "belongs to no snippet"),
        ("- ```python run\n  ```", 3, "cannot stand here"),
        ("```backoff-explorer\nclients: 0\n```", 3, ">= 1"),
        ("```backoff-explorer\nspeed: 1\n```", 3, "unknown field"),
        ("```backoff-explorer\na: b: c\n```", 3, "key: value"),
        (QUIZ.lstrip().replace(" sky\n", "\n"), 3, "needs an id"),
        (QUIZ.lstrip().replace("[x] Blue", "[ ] Blue\n>   - No."), 3, "no right answer"),
        (QUIZ.lstrip().replace(">   - That is grass.\n", ""), 6, "no explanation"),
        (QUIZ.lstrip().replace("Blue", "Green"), 8, "repeats"),
        (QUIZ.lstrip().replace("[ ] Green", "Green"), 6, "no box"),
        ("> [!QUIZ] a\n> Why?", 3, "fewer than two"),
        (QUIZ.lstrip() + QUIZ, 12, "already has the quick check `sky`"),
    ],
)
def test_a_problem_has_its_line_and_a_remedy(tmp_path, text, line, message):
    course = course_of(tmp_path, {"lessons/a.md": f"# Title\n\n{text}\n", "lessons/a.png": b"", **exercise()})
    [problem] = course.problems
    assert problem.line == line
    assert message in problem.message
    assert problem.remedy


def test_every_problem_is_listed_and_the_rest_still_loads(tmp_path):
    see = exercise()["exercises/double/checks.py"].replace("@check(", '@check(see="fine#gone", ')
    course = course_of(
        tmp_path,
        {
            "lessons/1-fine.md": f"# Fine\n{embed('broken')}",
            "lessons/2-fine.md": "# Twin",
            "lessons/3-untitled.md": "Text",
            "lessons/4-two words.md": "# Spaced",
            "lessons/glossary.md": "# Glossary\n## Cap\nOne.\n## cap\nTwo.",
            **exercise("broken", checks="import graders\n1 / 0\n"),
            **exercise(checks=see),
        },
    )
    assert places(course.problems, tmp_path) == [
        "exercises/broken/checks.py:2",
        "exercises/double/checks.py:4",
        "lessons/2-fine.md:1",
        "lessons/3-untitled.md:1",
        "lessons/4-two words.md:1",
        "lessons/glossary.md:4",
    ]
    assert (list(course.lessons), list(course.exercises)) == (["fine", "untitled"], ["double"])


def test_a_broken_file_keeps_its_last_good_version_while_others_change(tmp_path):
    reader = CourseReader(write(tmp_path, {"lessons/a.md": "# A", "lessons/b.md": "# B", **exercise()}))
    before = reader.read()

    write(tmp_path, {"lessons/a.md": "# New A\n\n> [!QUIZ]", "lessons/b.md": "# New B", **exercise(checks="def (")})
    course = reader.read()
    assert [lesson.title for lesson in course.lessons.values()] == ["A", "New B"]
    assert course.exercises["double"].spec == before.exercises["double"].spec
    assert set(places(course.problems, tmp_path)) == {"exercises/double/checks.py:1", "lessons/a.md:3"}

    write(tmp_path, {"lessons/a.md": "# Mended A", **exercise()})
    assert (reader.read().lessons["a"].title, reader.read().problems) == ("Mended A", ())


def test_reading_again_parses_only_what_changed(tmp_path):
    reader = CourseReader(write(tmp_path, {"lessons/a.md": "# A\n\nText", "lessons/b.md": "# B\n\nText"}))
    before = reader.read().lessons
    write(tmp_path, {"lessons/b.md": "# B\n\nOther text"})
    after = reader.read().lessons
    assert after["a"].blocks is before["a"].blocks
    assert after["b"].blocks != before["b"].blocks


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    [problem] = course_of(tmp_path, {"lessons/a.md": "# A\n" + "[" * 2**20}).problems
    assert "over 1 MiB" in problem.message


def test_a_lesson_that_notepad_saved_as_text_is_reported(tmp_path):
    course = course_of(tmp_path, {"lessons/1-a.md": "# A", "lessons/2-b.md.txt": "# B", "lessons/notes.txt": "Mine"})
    assert places(course.problems, tmp_path) == ["lessons/2-b.md.txt:1"]
    assert course.problems[0].remedy == "Rename it to 2-b.md."
