"""Courses that the released `retrylab new` made keep passing `check`, and the pytest file that came with them."""

import json
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest


@pytest.fixture(params=["plain", "bundled"])
def course_folder(request, tmp_path):
    with tarfile.open(Path(__file__).with_name("courses.tar.xz")) as archive:
        archive.extractall(tmp_path)
    return tmp_path / request.param


def test_check_finds_no_problem(retrylab, course_folder):
    run = retrylab("check", "--json")
    report = json.loads(run.stdout)
    assert (run.returncode, report["problems"]) == (0, [])
    assert report["mistakes"] == len(list(course_folder.glob("exercises/*/mistakes/*.py"))) > 0


def test_its_own_pytest_file_passes(course_folder):
    run = subprocess.run([sys.executable, "-m", "pytest"], cwd=course_folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
