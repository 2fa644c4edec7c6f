import csv
import io
from xml.etree import ElementTree

from tests.report.small_course import HASTY, RIGHT


def test_csv_has_a_row_a_file_and_no_formula(retrylab, save, tmp_path, monkeypatch):
    monkeypatch.chdir(save("=1+1.py", HASTY).parent)
    save("Núñez, Zoë.py", RIGHT)
    result = retrylab("grade", "fetch", ".", "missing.py", "--csv", tmp_path / "marks.csv")
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        hasty, right, missing = csv.DictReader(file)
    assert (hasty["file"], hasty["score"], hasty["first_failure"]) == ("'=1+1.py", "25.0", "obeys_retry_after")
    assert (hasty["returns_the_json"], hasty["obeys_retry_after"]) == ("1", "0")
    assert (right["file"], right["status"], right["score"]) == ("Núñez, Zoë.py", "passed", "100.0")
    assert (missing["status"], missing["score"]) == ("error", "")
    assert "3 files: 1 passed, 1 failed, 1 not graded." in result.stdout


def test_a_dash_prints_the_csv_and_nothing_else(retrylab, save):
    result = retrylab("grade", "fetch", save("right.py", RIGHT), "--csv", "-")
    assert [row["status"] for row in csv.DictReader(io.StringIO(result.stdout))] == ["passed"]


def test_junit_has_a_suite_a_file_whatever_the_names_and_errors_hold(retrylab, save):
    shouting = "def fetch(url):\n    raise ValueError('<b>]]>\\x00\\x1b\\ud800')\n"
    files = [save("a\x1b\udcff.py", shouting), save("b.py", "("), save("c.py", RIGHT), "missing.py"]
    root = ElementTree.fromstring(retrylab("grade", "fetch", *files, "--junit", "-").stdout.encode())
    counts = [[int(suite.get(name)) for name in ("tests", "failures", "skipped", "errors")] for suite in root]
    assert counts == [[4, 4, 0, 0], [5, 1, 4, 0], [4, 0, 0, 0], [1, 0, 0, 1]]
    assert root.get("tests") == "14"
    assert "<b>]]>" in root.find(".//failure").text
