"""Commands in places where they cannot work as usual."""

import subprocess
import sys

import pytest

from course_app.cli import COMMANDS
from tests.fixtures.site import environment_for

# Root may enter any folder, so first give up every capability. Unlike another user, root can still read the checkout.
SHUT_OUT = """
import ctypes, os, struct
ctypes.CDLL(None).capset(struct.pack("Ii", 0x20080522, 0), bytes(24))
ctypes.CDLL(None).prctl(38, 1, 0, 0, 0)  # PR_SET_NO_NEW_PRIVS
os.chmod(".", 0)
"""


@pytest.fixture
def run_after(settings, tmp_path):
    """Runs some Python and then the command, in a new folder."""
    environment = {name: value for name, value in environment_for(settings).items() if name != "RETRYLAB_COURSE"}

    def run_after(prelude, *arguments):
        (folder := tmp_path / "here").mkdir(exist_ok=True)
        command = [sys.executable, "-P", "-c", f"{prelude}\nfrom course_app.cli import main\nmain()", *arguments]
        try:
            return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
        finally:
            if folder.exists():
                folder.chmod(0o700)

    return run_after


def test_commands_work_from_a_folder_that_their_user_cannot_enter(run_after, settings, tmp_path):
    solution = settings.course / "exercises/first-request/solution.py"
    for arguments in (
        ["user", "add", "grace@example.test", "--instructor"],
        ["class", "add", "CS 244"],
        ["backup", tmp_path / "backup.db"],
        ["grade", "first-request", solution],
        ["check", "first-request"],
    ):
        run = run_after(SHUT_OUT, *arguments)
        assert run.returncode == 0, run.stderr


@pytest.mark.parametrize(
    "arguments", ["backup a.db", "new course a", "new lesson a", "grade first-request a.py", "check a"]
)
def test_a_path_in_such_a_folder_gets_a_plain_message(run_after, arguments):
    run = run_after(SHUT_OUT, *arguments.split())
    assert run.returncode == 2
    assert "Traceback" not in run.stderr


def test_a_deleted_folder_is_named_as_the_cause(run_after):
    run = run_after("import os; os.rmdir(os.getcwd())", "class", "list")
    assert (run.returncode, run.stderr) == (2, "Error: The current folder has been deleted. Change to another one.\n")


def test_on_windows_every_command_names_wsl2_before_it_imports_anything_of_unix(run_after):
    windows = f"""
import sys, click
sys.platform = "win32"
sys.modules.update(fcntl=None, resource=None, pwd=None, termios=None)
from course_app.cli import main
for name in {list(COMMANDS)}:
    try:
        main([name])
    except SystemExit as exit:
        assert exit.code == 2
"""
    run = run_after(windows)
    assert run.returncode == 2
    assert ["WSL2" in line for line in run.stderr.splitlines()] == [True] * (len(COMMANDS) + 1)
