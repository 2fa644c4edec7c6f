"""`retrylab grade`, run as a user runs it."""

import json
import os
import pty
import subprocess
from contextlib import suppress

import pytest

from tests.fixtures.site import RETRYLAB, environment_for
from tests.report.small_course import HASTY, RIGHT


def lines_of(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_first_failure_leads_with_its_timeline_in_words(retrylab, save):
    result = retrylab("grade", "fetch", save("hasty.py", HASTY))
    expected_in_order = [
        "1 of 4 checks passed",
        "FAIL  Waits as long as Retry-After asks",
        "Attempt 2 came 0.4 s after a 429 that asked for 7 s.",
        "hasty.py:9: response = requests.get(url, timeout=5)",
        "0.00 s  Attempt 1 (GET /) got 429 Too Many Requests. Retry-After asked for 7 s.",
        "0.00 s  Printed: got <Response [429]>",
        "0.40 s  >> The rule broke here.",
        "/lessons/trying-again#respect-the-server",
        "PASS  Returns the json",
        "FAIL  Obeys another wait (hidden)",
    ]
    assert sorted(expected_in_order, key=result.stdout.index) == expected_in_order
    assert (result.returncode, result.stderr) == (1, "")


def test_verbose_tells_every_visible_check_and_hidden_ones_only_on_request(retrylab, save):
    file = save("hasty.py", HASTY)
    output = retrylab("grade", "fetch", file, "-v").stdout
    assert "12 clients ran your code" in output
    assert "asked for 11 s" not in output
    assert "asked for 11 s" in retrylab("grade", "fetch", file, "-v", "--show-hidden").stdout


def test_a_syntax_error_shows_its_line_with_no_escape_codes(retrylab, save):
    result = retrylab("grade", "fetch", save("broken.py", "def fetch(url):\n    return (1 +\x1b\n"))
    assert "return (1 +\\x1b" in result.stdout
    assert result.returncode == 1


@pytest.mark.parametrize("options", [[], ["--no-sandbox"]])
def test_a_pass_exits_with_0_whether_the_exercise_is_an_id_or_a_folder(retrylab, save, course_folder, options):
    for exercise in ("fetch", course_folder / "exercises" / "fetch"):
        result = retrylab("grade", exercise, save("right.py", RIGHT), *options)
        assert (result.returncode, "4 of 4 checks passed" in result.stdout) == (0, True)


def test_json_is_a_line_a_file_in_order_and_the_same_from_a_pool(retrylab, save):
    files = [save(f"{9 - number}.py", [RIGHT, HASTY][number % 2]) for number in range(5)]
    alone, pooled = (retrylab("grade", "fetch", *files, "--json", "--jobs", jobs) for jobs in (1, 3))
    assert alone.stdout == pooled.stdout
    assert [line["file"] for line in lines_of(pooled)] == list(map(str, files))
    assert [line["status"] for line in lines_of(pooled)] == ["passed", "failed", "passed", "failed", "passed"]
    assert list(lines_of(pooled)[0]) == ["file", "status", "checks", "history"]
    assert (pooled.returncode, pooled.stderr) == (1, "")


def test_a_folder_stands_for_its_python_files(retrylab, save):
    folder = save("zoë.PY", RIGHT).parent
    for name in ("ann/fetch.py", "notes.txt", "._zoë.py", "__MACOSX/zoë.py", "ann/.venv/lib.py"):
        save(name, RIGHT)
    graded = [line["file"] for line in lines_of(retrylab("grade", "fetch", folder, "--json"))]
    assert graded == [f"{folder}/ann/fetch.py", f"{folder}/zoë.PY"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_files_that_cannot_be_read_do_not_spoil_the_batch(retrylab, save, tmp_path, jobs):
    (tmp_path / "empty").mkdir()
    files = [save("big.py", "#" * 70_000), save("wide.py", RIGHT.encode("utf-16")), tmp_path / "missing.py"]
    files += [tmp_path / "empty", save("windows.py", "\ufeff" + RIGHT.replace("\n", "\r\n"))]
    result = retrylab("grade", "fetch", *files, "--json", "--jobs", jobs)
    big, wide, missing, empty, windows = lines_of(result)
    assert (big["status"], wide["status"], windows["status"]) == ("failed", "failed", "passed")
    assert "64 KiB" in big["checks"][0]["message"]
    assert "UTF-8" in wide["checks"][0]["message"]
    assert (missing["status"], empty["status"], result.returncode) == ("error", "error", 2)
    assert "No such file" in missing["error"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["fecth", "a.py"], "Did you mean `fetch`?"),
        (["unheard-of", "a.py"], "It has: fetch, race"),
        (["fetch", "--csv", "ann.py", "bob.py"], "would overwrite ann.py"),
        (["fetch", "a.py", "--csv", "/no/such/folder/a.csv"], "does not exist"),
        (["fetch", "a.py", "--json", "--junit", "-"], "Only one"),
        (["fetch", "a.py", "--watch", "--csv", "-"], "never finishes"),
        (["fetch", "a.py", "--jobs", "0"], "--jobs"),
    ],
)
def test_a_wrong_command_exits_with_2_and_says_why(retrylab, arguments, complaint):
    result = retrylab("grade", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert complaint in result.stderr


def test_a_broken_exercise_is_the_authors_error(retrylab, save, course_folder):
    checks = course_folder / "exercises" / "fetch" / "checks.py"
    checks.write_text("from graders import check\n\n@check()\ndef divides(run):\n    1 / 0\n")
    result = retrylab("grade", "fetch", save("empty.py", "def fetch(url): pass"))
    assert (result.returncode, "checks.py:5" in result.stdout) == (2, True)
    checks.write_text("(")
    result = retrylab("grade", "fetch", save("right.py", RIGHT))
    assert (result.returncode, "checks.py:1" in result.stderr) == (2, True)


def test_grading_one_file_imports_nothing_heavy(retrylab, save):
    result = retrylab("grade", "fetch", save("right.py", RIGHT), PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "graders.grader" in imported
    assert not imported & {"flask", "sqlalchemy", "markdown_it", "rich", "watchfiles", "multiprocessing"}


def test_a_terminal_gets_a_progress_bar(settings, save):
    ours, theirs = pty.openpty()
    command = [*RETRYLAB, "grade", "fetch", save("a.py", RIGHT), save("b.py", HASTY)]
    result = subprocess.run(command, env=environment_for(settings), stdout=subprocess.PIPE, stderr=theirs, text=True)
    os.close(theirs)
    shown = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
        while chunk := terminal.read(4096):
            shown += chunk
    assert b"Grading" in shown
    assert b"2/2" in shown
    assert result.stdout.endswith("2 files: 1 passed, 1 failed.\n")
