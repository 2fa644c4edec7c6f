"""A course that builds on another."""

import json

import pytest
from click.testing import CliRunner

from course_app.cli import main
from course_app.course.live import LiveCourse
from course_app.course.loading import load_course
from course_app.platform.settings import BUNDLED_COURSE
from course_app.platform.settings import course_folder as current_course_folder
from tests.course.writing import embed, exercise, html_of, places, write

SVG = '<svg xmlns="http://www.w3.org/2000/svg"><title>{}</title></svg>'
BASE = {
    "lessons/README.md": "# Base\n\nWelcome.",
    "lessons/1-a.md": f"---\npart: One\n---\n# A\n\nSee [the cap](2-b.md#cap).\n{embed('x')}\n![P](p.svg) ![Q](q.svg)",
    "lessons/2-b.md": f"# B\n\n## Cap\n{embed('y')}",
    "lessons/3-c.md": "---\npart: Two\n---\n# C",
    "lessons/glossary.md": "# Glossary\n## Cap\nSee [B](2-b.md).\n## Wait\nTheirs.",
    "lessons/p.svg": SVG.format("their p"),
    "lessons/q.svg": SVG.format("their q"),
    **exercise("x"),
    **exercise("y"),
}


@pytest.fixture
def course_folder(tmp_path):
    write(tmp_path / "base", BASE)
    return tmp_path / "ours"


@pytest.fixture
def extend(course_folder):
    def extend(settings="", files=None):
        readme = {"lessons/README.md": f"---\nextends: ../base\n{settings}\n---\n"}
        return load_course(write(course_folder, readme | (files or {})))

    return extend


def outline(course):
    return [(lesson.number, lesson.title, lesson.part) for lesson in course.lessons.values()]


def test_new_ids_are_added_and_known_ones_replaced_in_place(extend):
    files = {
        "lessons/1-d.md": f"# D\n[1](a.md) [2](../../base/lessons/3-c.md) [3](glossary.md#cap)\n{embed('z')}",
        "lessons/9-b.md": f"# Our B\n{embed('y')}",
        "lessons/glossary.md": "# Glossary\n## Wait\nOurs.\n## Ask\nNew.",
    }
    course = extend("language: ru", files | exercise("z") | exercise("x", task="# Our X"))
    assert course.problems == ()
    assert (course.title, course.introduction) == ("Base", "<p>Welcome.</p>\n")
    assert outline(course) == [(1, "A", "One"), (2, "Our B", "One"), (3, "C", "Two"), (4, "D", "Two")]
    assert [(each.title, each.lesson_id, each.language) for each in course.exercises.values()] == [
        ("Our X", "a", "ru"),
        ("Y", "b", "en"),
        ("Z", "d", "ru"),
    ]
    assert [lesson.language for lesson in course.lessons.values()] == ["en", "ru", "en", "ru"]
    assert [term.text for term in course.glossary.values()] == ["New.", "See B.", "Ours."]
    assert 'href="/lessons/c"' in html_of(course.lessons["d"])


def test_ordered_lessons_come_first_and_keep_their_parts(extend):
    course = extend("order: [c, d, b]", {"lessons/d.md": "# D"})
    assert outline(course) == [(1, "C", "Two"), (2, "D", "Two"), (3, "B", "One"), (4, "A", "One")]


def test_a_hidden_lesson_takes_its_exercises_and_the_links_to_it(extend):
    course = extend("hide: b, exercises/x")
    assert (course.problems, list(course.lessons), course.exercises) == ((), ["a", "c"], {})
    assert course.lessons["a"].exercise_ids == ()
    assert "<p>See the cap.</p>" in html_of(course.lessons["a"])
    assert course.glossary["cap"].html == "<p>See B.</p>\n"
    assert list(extend("hide: [b]", {"lessons/d.md": f"# D\n{embed('y')}"}).exercises) == ["x", "y"]


def test_a_base_may_extend_another(extend, tmp_path):
    extend("hide: [a, b]")
    files = {"lessons/README.md": "---\nextends: ../ours\n---\n# Third", "lessons/b.md": "# B again"}
    course = load_course(write(tmp_path / "third", files))
    assert (course.problems, course.title, list(course.lessons)) == ((), "Third", ["c", "b"])
    assert 'href="/lessons/b"' in course.glossary["cap"].html


@pytest.mark.parametrize(
    ("settings", "files", "place", "words"),
    [
        ("hide: [bb]", {}, "README.md:1", "Did you mean `b`?"),
        ("order: [x]", {}, "README.md:1", "not a lesson"),
        ("order: [a, a]", {}, "README.md:1", "twice"),
        ("extends: ../gone", {}, "README.md:1", "no course `../gone`"),
        ("extends: .", {}, "README.md:1", "extends itself"),
        ("hide: [b]", {"lessons/d.md": "# D\n[B](b.md)"}, "d.md:2", "is hidden"),
        ("", {"lessons/d.md": "# D\n[B](b.md#gone)"}, "d.md:2", "no heading"),
    ],
)
def test_faults_are_named(extend, course_folder, settings, files, place, words):
    problems = extend(settings, files).problems
    assert places(problems, course_folder) == [f"lessons/{place}"]
    assert words in str(problems[0])


def test_the_site_serves_the_nearest_file_and_no_hidden_page(extend, client):
    extend("hide: [b]", {"lessons/q.svg": SVG.format("our q")})
    served = [client.get(f"/files/lessons/{name}.svg").text for name in "pq"]
    assert served == [SVG.format("their p"), SVG.format("our q")]
    pages = ["/lessons/a", "/exercises/x", "/lessons/b", "/exercises/y"]
    assert [client.get(page).status_code for page in pages] == [200, 200, 404, 404]


def test_a_change_to_the_base_reaches_the_course(extend, course_folder, tmp_path, monkeypatch):
    monkeypatch.setattr("course_app.course.live.POLL_SECONDS", 0)
    extend()
    live = LiveCourse(course_folder, reload=True)
    write(tmp_path / "base", {"lessons/3-c.md": "# C, corrected"})
    assert live.current().lessons["c"].title == "C, corrected"


def test_the_commands_reach_the_base(retrylab, course_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(main, ["new", "course", "ours", "--extends", "base"]).exit_code == 0
    (course_folder / "exercises").rmdir()  # Git keeps no empty folder.
    monkeypatch.chdir(course_folder)
    assert current_course_folder({}) == course_folder
    assert json.loads(retrylab("check", "--json", "a", "x").stdout) == {
        "lessons": 1,
        "exercises": 1,
        "mistakes": 0,
        "problems": [],
    }
    assert retrylab("grade", "x", "../base/exercises/x/solution.py").returncode == 0


def test_the_scaffold_extends_the_bundled_course(course_folder):
    assert CliRunner().invoke(main, ["new", "course", str(course_folder), "--extends", "retrylab"]).exit_code == 0
    course = load_course(course_folder)
    assert (course.problems, course.folders[1:]) == ((), (BUNDLED_COURSE,))
    assert "resilient-fetch" in course.exercises
