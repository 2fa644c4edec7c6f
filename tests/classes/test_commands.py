import csv
import re
import shlex
from datetime import UTC, datetime

import pytest


@pytest.fixture
def roster(tmp_path):
    (tmp_path / "roster.csv").write_text('Name;Email\n"Núñez, Zoë";zoe@example.edu\nAl;al@example.edu\n', "utf-8-sig")
    return tmp_path / "roster.csv"


def table(result):
    assert result.returncode == 0, result.stderr
    return list(csv.DictReader(result.stdout.splitlines()))


def test_three_commands_take_a_fresh_data_folder_to_a_gradebook(retrylab, roster):
    assert "/join/" in retrylab("class", "add", "CS 101").stdout
    invitations = table(retrylab("roster", "import", "CS 101", roster))
    assert table(retrylab("roster", "import", "CS 101", roster)) == invitations
    assert [(row["email"], row["name"]) for row in table(retrylab("gradebook", "cs 101"))] == [
        ("al@example.edu", "Al"),
        ("zoe@example.edu", "Núñez, Zoë"),
    ]


def test_a_script_runs_a_class_of_accounts_that_the_operator_made(
    in_process, roster, tmp_path, client_for, instructor, make_user, submit
):
    for user in (make_user("zoe@example.edu", vouched=True), make_user("al@example.edu")):
        submit(user, at=datetime(2027, 11, 8, 0, 30, tzinfo=UTC))
    in_process("class", "add", "Nets", "--time-zone", "America/New_York")
    assert [row["email"] for row in table(in_process("roster", "import", "Nets", roster))] == ["al@example.edu"]
    in_process("class", "assign", "Nets", "Week 1", "fetch", "--due", "2027-11-06 20:00")
    in_process("class", "extend", "Nets", "Week 1", "zoe@example.edu", "--days", "1")
    in_process("gradebook", "Nets", "--output", tmp_path / "grades.csv")
    grades = (tmp_path / "grades.csv").read_bytes()
    assert [row["fetch"] for row in csv.DictReader(grades.decode().splitlines())] == ["", "passed"]
    assert grades == client_for(instructor).get("/classes/1/gradebook.csv").data


def test_bad_rows_are_named_and_a_dry_run_saves_nothing(in_process, roster, taught):
    roster.write_text("email\nzoe@example.edu\nnobody\n")
    for options, imported in ((["--dry-run"], 0), ([], 1)):
        result = in_process("roster", "import", taught.code, roster, *options)
        assert (result.returncode, "Line 3: " in result.stderr, len(taught.students())) == (1, True, imported)


def test_a_class_must_be_named_unmistakably(in_process, taught, class_of, rival):
    class_of(rival, "Networks")
    for arguments, cause in [
        (("gradebook", "Nets"), "No class is named"),
        (("gradebook", "Networks"), taught.code),
        (("class", "add", "networks"), "already a class"),
    ]:
        result = in_process(*arguments)
        assert (result.returncode, cause in result.stderr) == (2, True)


def test_the_manuals_script_works(retrylab, repository, tmp_path, monkeypatch):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (repository / "docs/teaching.md").read_text("utf-8"), re.DOTALL))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roster.csv").write_text(blocks["csv"], "utf-8")
    for line in blocks["sh"].splitlines():
        result = retrylab(*shlex.split(line.partition(" > ")[0])[1:], RETRYLAB_COURSE=str(repository))
        assert result.returncode == 0, result.stderr
    assert '"Núñez, Zoë",invited' in (tmp_path / "grades.csv").read_text("utf-8")
