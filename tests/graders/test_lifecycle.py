"""The grader's own processes: their faults are never the learner's, and none is left behind."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from graders.grader import Grader
from graders.model.errors import PlatformError, SandboxUnavailable
from tests.grading.queue.processes import wait_for


def status(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()


def is_running(pid):
    try:
        return status(pid)[0] != "Z"
    except OSError:
        return False


def kill_once_busy(child, victim):
    wait_for(lambda: int(status(child)[11]) > 10)  # Its CPU time in ticks, which only the snippet raises so far.
    os.kill(victim, signal.SIGKILL)


@pytest.mark.parametrize("victim", ["child", "template"])
def test_a_kill_from_outside_is_a_passing_fault(victim):
    with Grader(preload=[]) as grader:
        launcher = grader._launcher
        pid = launcher.spare.pid if victim == "child" else launcher.template.pid
        with ThreadPoolExecutor(1) as pool, pytest.raises(PlatformError):
            pool.submit(kill_once_busy, launcher.spare.pid, pid)
            grader.snippet("while True: pass")
        assert grader.snippet("pass").status == "passed"


def test_no_process_outlives_a_killed_judge(repository):
    program = """from graders.grader import Grader
with Grader(preload=[]) as grader:
    print(grader._launcher.template.pid, grader._launcher.spare.pid, flush=True)
    grader.snippet("while True: pass")"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, cwd=repository) as judge:
        pids = [int(pid) for pid in judge.stdout.readline().split()]
        time.sleep(0.2)
        judge.kill()
    wait_for(lambda: not any(map(is_running, pids)), seconds=10)
    assert len(pids) == 2 and not any(map(is_running, pids))


@pytest.mark.parametrize(
    ("module", "text", "named"),
    [
        ("pyseccomp", "raise RuntimeError('Unable to find libseccomp')", "libseccomp is not installed"),
        (
            "landlock",
            "FSAccess = None\ndef Ruleset(): raise OSError(38, 'not implemented')",
            "Landlock is not available",
        ),
    ],
)
def test_it_refuses_to_run_where_it_cannot_confine(tmp_path, monkeypatch, module, text, named):
    (tmp_path / f"{module}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(SandboxUnavailable, match=named), Grader(preload=[]):
        pass
    with Grader(sandbox=False, preload=[]) as unconfined:
        assert unconfined.snippet(f"open({__file__!r}).close()").status == "passed"
