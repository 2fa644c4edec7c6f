"""A class's work, as learning platforms and students really pack it."""

import csv
import io
import os
import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_app.batch import unpacking
from course_app.batch.files import read_files
from graders.report.defects import explain
from tests.report.small_course import HASTY, RIGHT


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def rows(course_folder):
    """Each row's student or path, with its source or else the reason why it has none."""

    def rows(path):
        files = read_files([str(path)], course_folder / "exercises" / "fetch")
        named = [(file.student or os.path.relpath(file.name, path), file) for file in files]
        assert len(dict(named)) == len(files)
        return {name: file.refusal.defect.kind if file.refusal else file.source for name, file in named}

    return rows


@pytest.fixture(params=["folder", "zip", "zip of a folder"])
def hand_in(request, save):
    def hand_in(files):
        if request.param != "folder":
            wrapper = "" if request.param == "zip" else "Homework 1/"
            return save("class.ZIP", zipped({wrapper + name: content for name, content in files.items()}))
        for name, content in files.items():
            save(name, content)
        return save(".hidden", "").parent

    return hand_in


def test_canvas_gives_a_row_for_each_student(hand_in, rows):
    files = {
        "doeann_11_501_fetch.py": RIGHT,
        "doeann_11_502_notes.pdf": "%PDF",
        "leebo_LATE_12_503_fetch.py-1.txt": HASTY,
        "иванов_13_504_work.zip": zipped({"hw\\fetch.py": RIGHT, "hw\\test_fetch.py": "", "__MACOSX/._fetch.py": ""}),
        "kimdee_14_text.html": "<p>see my repository",
        "foxeli_15_505_fetch.py": RIGHT,
        "foxeli_15_506_fetch-1.py": HASTY,
        "anon_x7Qa2_507_answer.py": "def wrong_name(): ...",
    }
    assert rows(hand_in(files)) == {
        "doeann 11": RIGHT,
        "leebo 12": HASTY,
        "иванов 13": RIGHT,
        "kimdee 14": "no_python",
        "foxeli 15": "several_answers",
        "anon_x7Qa2": "def wrong_name(): ...",
    }


def test_moodle_gives_a_row_for_each_student_with_folders_or_without(hand_in, rows):
    files = {
        "Ann Doe_71_assignsubmission_file/fetch.py": RIGHT,
        "Ann Doe_71_assignsubmission_file/copy.zip": zipped({"fetch.py": RIGHT}),
        "Ann Doe_71_assignsubmission_onlinetext/onlinetext.html": "",
        "Ann Doe_72_assignsubmission_file_/answer.txt": HASTY,
        "Bo Lee_73_assignsubmission_file_work.zip": b"Rar!",
    }
    assert rows(hand_in(files)) == {"Ann Doe 71": RIGHT, "Ann Doe 72": HASTY, "Bo Lee 73": "zip_damaged"}


def test_each_repository_gives_one_row(hand_in, rows):
    shared = {".git/HEAD": "", "README.md": RIGHT, "tests/test_fetch.py": "", "venv/lib/other.py": HASTY}
    work = {"hw-ann": {"src/fetch.py": RIGHT, "util.py": ""}, "hw-bo": {"a.py": "", "b.py": ""}, "hw-cy": {"a.py": "1"}}
    files = {f"{who}/{name}": content for who, own in work.items() for name, content in (shared | own).items()}
    assert rows(hand_in(files)) == {"hw-ann": RIGHT, "hw-bo": "no_answer", "hw-cy": "1"}


def test_no_file_of_a_plain_folder_goes_unreported(save, rows):
    files = {
        "ann/fetch.py": RIGHT,
        "ann/util.py": "",
        "bo/fetch.py.txt": RIGHT,
        "cy/work.zip": zipped({"fetch.py": RIGHT}),
        "dee/photo.png": "",
        "eli.ipynb": "{}",
        "hw_1_2_fay.py": RIGHT,
        "hw_1_2_gus.py": HASTY,
        "tuesday/hal.py": RIGHT,
        "tuesday/ida.py": HASTY,
        "tuesday/jo.py": "",
        "marks.csv": "",
    }
    folder = [save(name, content) for name, content in files.items()][-1].parent
    (folder / "kai").mkdir()
    same = ("ann/fetch.py", "bo/fetch.py.txt", *(name for name in files if name.startswith(("hw", "tuesday"))))
    assert rows(folder) == {name: files[name] for name in same} | {
        "cy/work.zip/fetch.py": RIGHT,
        "dee": "no_python",
        "eli.ipynb": "not_python",
        "kai": "empty_folder",
    }


def test_links_and_pipes_are_never_read(save, rows, course_folder):
    link = zipfile.ZipInfo("fetch.py")
    link.external_attr = stat.S_IFLNK << 16
    folder = save("dee.zip", zipped({link: "../solution.py"})).parent
    (folder / "ann.py").symlink_to(course_folder / "exercises" / "fetch" / "solution.py")
    (folder / "bo").symlink_to(course_folder / "exercises" / "fetch")
    os.mkfifo(folder / "cy.py")
    assert rows(folder) == {"ann.py": "link", "bo": "link", "cy.py": "special", "dee.zip/fetch.py": "link"}
    assert (rows(folder / "ann.py"), rows(folder / "cy.py")) == ({".": "link"}, {".": "special"})


def test_a_zip_past_a_limit_costs_only_its_own_row(save, rows, monkeypatch):
    monkeypatch.setattr(unpacking, "INNER_LIMITS", (50, 100_000))
    nested = zipped({"fetch.py": RIGHT})
    files = {
        "deep.zip": zipped({"2.zip": zipped({"3.zip": nested})}),
        "fine.zip": zipped({"2.zip": nested}),
        "large.zip": zipped({f"{number}.py": "#" * 60_000 for number in range(2)}),
        "many.zip": zipped({f"{number}.py": "" for number in range(51)}),
        "odd.zip": zipped({"fetch.py": RIGHT}, zipfile.ZIP_BZIP2),
    }
    path = save("class.zip", zipped(files))
    assert rows(path) == {
        "deep.zip/2.zip/3.zip": "zip_too_large",
        "fine.zip/2.zip/fetch.py": RIGHT,
        "large.zip": "zip_too_large",
        "many.zip": "zip_too_large",
        "odd.zip/fetch.py": "zip_locked",
    }
    monkeypatch.setattr(unpacking, "LONGEST_INDEX_BYTES", 100)
    assert rows(path) == {".": "zip_too_large"}


def test_any_damage_to_a_zip_is_reported(save, course_folder):
    whole = zipped({"ann/fetch.py": RIGHT, "bo.zip": zipped({"fetch.py": RIGHT})})

    @settings(max_examples=150)
    @given(st.integers(0, len(whole) - 1), st.binary(min_size=1, max_size=4))
    def damaged(at, junk):
        path = save("class.zip", whole[:at] + junk + whole[at + len(junk) :])
        files = read_files([str(path)], course_folder / "exercises" / "fetch")
        assert files
        assert all(explain(file.refusal.defect) if file.refusal else file.source in (RIGHT, "") for file in files)

    damaged()


def test_a_class_is_graded_into_a_table_of_students(retrylab, save):
    cyrillic = f"# coding: cp1251\n# Привет\n{RIGHT}".encode("cp1251")
    path = save("class.zip", zipped({"ann_1_7_a.py": cyrillic, "bo_2_8_a.py": HASTY, "cy_3_9_a.pdf": ""}))
    result = retrylab("grade", "fetch", path, "--csv", "-")
    table = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [(row["student"], row["status"]) for row in table] == [
        ("ann 1", "passed"),
        ("bo 2", "failed"),
        ("cy 3", "error"),
    ]
    assert (result.returncode, "It holds: cy_3_9_a.pdf" in table[2]["message"]) == (2, True)
