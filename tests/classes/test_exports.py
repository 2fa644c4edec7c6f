"""The rules asserted here are those of Canvas's lib/gradebook_importer.rb and Moodle's grade/import/csv."""

import csv
import io
import zipfile

import pytest

from tests.classes.school import new_york, words

CANVAS_ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,Old work (17)
    Points Possible,,,,,10
"Learner, Ada",41,007,ada@example.test,Morning,3
"Ng, Al",42,008,al@example.test,Evening,
"""


@pytest.fixture
def graded(taught, client_for, learner, make_user, submit):
    """Ada is on the roster and has worked. Al never came. Two others joined by code, one under Al's address."""
    taught.post("/roster/import", text=CANVAS_ROSTER)
    client_for(learner).post(taught.table("/invitations.csv")[0]["invitation"])
    for stranger in (make_user("al@example.test", name="Not Al"), make_user("../eve@example.test", name="Visitor")):
        taught.enrol(stranger)
        submit(stranger)
    taught.assign("2020-03-01", late_penalty=50)
    taught.assign("2020-04-01", ["wait"], "Final Score", **{"exercises:wait": 150})
    submit(learner, failing=["secret_check"], at=new_york("2020-02-01"), code="# counted")
    submit(learner, code="# late")
    submit(learner, "wait", failing=["secret_check"])
    return taught


def rows(reply):
    return list(csv.reader(io.StringIO(reply.data.decode("utf-8-sig"))))


def test_canvas_gets_its_headings_and_the_rosters_ids(graded):
    assert rows(graded.get("/gradebook.csv?format=canvas")) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Week 1", "Final\N{NO-BREAK SPACE}Score"],
        ["Points Possible", "", "", "", "", "10", "150"],
        ["Learner, Ada", "41", "007", "ada@example.test", "Morning", "6.67", "100"],
        ["Ng, Al", "42", "008", "al@example.test", "Evening", "0", "0"],
    ]


def test_moodle_gets_known_addresses_and_no_number_above_100(graded):
    assert rows(graded.get("/gradebook.csv?format=moodle&section=Morning")) == [
        ["Email address", "ID number", "Full name", "Week 1", "Final Score (percent of 150)"],
        ["ada@example.test", "007", "Learner, Ada", "6.67", "66.67"],
    ]


def test_points_are_typed_with_the_locales_comma_and_exported_with_a_point(graded, retrylab, monkeypatch):
    override = "class", "override", "Networks", "Week 1", "al@example.test", "--reason", "Oral exam", "--points", "2,5"
    assert "is not a number" in retrylab(*override).stderr
    monkeypatch.setenv("LANGUAGE", "ru")
    retrylab(*override)
    printed = retrylab("gradebook", "Networks", "--format", "moodle", "--assignment", "week 1")
    assert printed.stdout.splitlines()[-1] == 'al@example.test,008,"Ng, Al",2.5'


def test_the_page_and_the_command_say_whom_an_export_leaves_out(graded, in_process):
    printed = in_process("gradebook", "Networks", "--format", "moodle", "--assignment", "week 1")
    assert printed.stdout.splitlines()[1:] == [
        'ada@example.test,007,"Learner, Ada",6.67',
        'al@example.test,008,"Ng, Al",0',
    ]
    for text in (printed.stderr, words(graded.get("/gradebook"))):
        assert "Not Al (al@example.test). They joined by code, under an address" in text
        assert "Visitor (../eve@example.test). They joined by code, and are not on the roster" in text


def test_the_zip_has_a_folder_for_each_student_with_the_code_that_counts(graded):
    archive = zipfile.ZipFile(io.BytesIO(graded.get("/code.zip?show=1").data))
    assert sorted(archive.namelist()) == [
        "_starters/fetch/fetch.py",
        "fetch/_eve@example.test-4/fetch.py",
        "fetch/ada@example.test-1/fetch.py",
        "fetch/al@example.test-3/fetch.py",
    ]
    assert archive.read("fetch/ada@example.test-1/fetch.py") == b"# counted"


def test_a_second_import_moves_a_student_to_their_new_sections_dates(graded):
    graded.post("/assignments/1/sections", section="Evening", due="2199-01-01")
    assert graded.points()[0] == 6.67
    moved = graded.post("/roster/import", text="Email,Section\nada@example.test,Evening\n")
    assert "Changed the section or ids of 1 student" in words(moved)
    assert [graded.table()[0][column] for column in ("Week 1 (points)", "fetch", "lms id")] == ["10", "passed", "41"]
    assert "Fetch 1 of 1" in words(graded.get("/insights?section=Evening"))
