"""`retrylab check` and `grade` on exercises that a test file grades."""

import json
import subprocess
from textwrap import dedent

from course_app.authoring.checking import prove
from tests.authoring.test_documentation import STEP
from tests.course.writing import DOCS, course_of, write
from tests.fixtures.site import RETRYLAB


def documented_files():
    return {step[2]: step[5] for step in STEP.finditer((DOCS / "test-files.md").read_text())}


def test_the_documented_exercise_is_sound_and_grades_from_the_command_line(grader, tmp_path):
    mistake = "# check: test_each_wait_doubles[1]\n# message: assert [1, 2, 3] ==\n"
    mistake += "def doubling(start, cap): yield from (start, start * 2, start * 3)"
    course = course_of(tmp_path, documented_files() | {"exercises/waits/mistakes/adds.py": mistake})
    assert [*course.problems, *prove(grader, course.exercises["waits"])] == []
    work = {"ada/notes.py": "X = 1", "ada/mine.py": documented_files()["exercises/waits/solution.py"]}
    work["bob/mine.py"] = documented_files()["exercises/waits/starter.py"]
    command = [*RETRYLAB, "grade", ".", write(tmp_path / "work", work), "--json", "--jobs", "2"]
    done = subprocess.run(command, cwd=course.exercises["waits"].spec.folder, capture_output=True, text=True)
    assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == ["passed", "failed"]


def test_check_names_each_test_that_cannot_work_with_the_reason(grader, tmp_path):
    tests = """\
        import inspect, threading
        import waits
        class Node: pass
        def source(): return inspect.getsource(waits.link)
        def test_equals(): assert waits.Money() == 5
        def test_links(): waits.link(Node())
        def test_reads(tmp_path): (tmp_path / "a").touch(); waits.read(tmp_path / "a")
        def test_has_no_loop(): assert "for" not in source()
        def test_race(): threading.Thread(target=waits.Money).start()
        def test_wrong(): assert waits.Money is None
        def test_plugin(mocker): ...
    """
    solution = """
        class Money:
            def __eq__(self, other): return other == 5
        def link(node): node.next = None
        def read(path): return path.read_text()
    """
    files = {"exercises/waits/test_waits.py": dedent(tests), "exercises/waits/solution.py": dedent(solution)}
    course = course_of(tmp_path, documented_files() | files)
    found = "\n".join(f"{each.line}: {each.message!r}" for each in prove(grader, course.exercises["waits"]))
    for start, reason in {
        "5: 'The test test_equals cannot work here": "with plain data",
        "6: 'The test test_links cannot work here": "tried to change `next`",
        "7: 'The test test_reads cannot work here": "share no files",
        "4: 'The test test_has_no_loop cannot work here": "inspect.getsource()",
        "9: 'The test test_race cannot work here": "one at a time",
        "11: 'The test test_plugin cannot work here": "the fixture mocker",
        "10: 'The solution fails test_wrong": "is None",
    }.items():
        assert any(line.replace('"', "'").startswith(start) and reason in line for line in found.splitlines()), found
    assert "fails test_has_no_loop" not in found and "working folder" not in found
