"""Learner code stays in its box. Every target here is a file, a listener or a process that the test made."""

import os
import socket
import tempfile
from pathlib import Path
from textwrap import indent

import pytest

from tests.graders.installation import SECRET, Installation

RIGHT = "import requests\ndef solve(url): return requests.get(url).json()"
CHANNEL = "next(fd for fd in range(3, 64) if is_socket(fd))"
# Takes most of the memory without touching it. On a slow machine, filling it all would reach the CPU limit first.
BALLAST = "ballast = bytes(300 << 20)\n"
IS_SOCKET = """import os, stat
def is_socket(fd):
    try: return stat.S_ISSOCK(os.fstat(fd).st_mode)
    except OSError: return False
"""


@pytest.fixture(scope="module", params=["root if we are, outside a venv", "ordinary user, in a venv"])
def site(request):
    as_root = request.param.startswith("root") and os.geteuid() == 0
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder), in_venv="in a venv" in request.param, as_root=as_root)
        yield installation
        installation.close()


def attempt(site, body):
    """The first check's message, once it is clear that the submission failed and the worker lives on."""
    verdict = site.grade(f"def solve(url):\n{indent(body, '    ')}")
    assert verdict["status"] == "failed"
    assert site.grade(RIGHT)["status"] == "passed"
    return verdict["checks"][0]["message"]


def test_nothing_of_the_site_can_be_read(site):
    for path in (site.data / "secret", site.exercise / "checks.py", site.exercise / "solution.py"):
        assert "PermissionError" in attempt(site, f"return open({str(path)!r}).read()")
    for folder in (site.data, site.exercise, site.exercise.parents[3]):
        assert "PermissionError" in attempt(site, f"import os; return os.listdir({str(folder)!r})")
    assert "PermissionError" in attempt(site, f"return open('/proc/{site.worker.pid}/environ').read()")


def test_the_environment_and_the_memory_hold_no_secret(site):
    assert "['HOME', 'TZ']" in attempt(site, "import os; return sorted(os.environ)")
    search = f"""import gc
gc.unfreeze()
found = [item for holder in gc.get_objects() for item in gc.get_referents(holder) if isinstance(item, str)]
return sum({SECRET[::-1]!r}[::-1] in item or 'kcehc-eht-yb-devres'[::-1] in item for item in found)"""
    assert attempt(site, search) == "0 None"


@pytest.mark.parametrize(
    "action",
    [
        "open(secret, 'w')",
        "open(secret + '2', 'x')",
        "os.open(secret, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(secret, 0)",
        "os.unlink(secret)",
        "os.rename(secret, secret + '2')",
        "os.chmod(secret, 0)",
        "os.utime(secret, (0, 0))",
        "os.mkdir(secret + '2')",
        "open(os.__file__, 'a')",
    ],
)
def test_no_file_can_be_changed(site, action):
    secret = site.data / "secret"
    before = secret.stat()
    assert "PermissionError" in attempt(site, f"import os; secret = {str(secret)!r}; {action}")
    assert list(site.data.iterdir()) == [secret]
    assert secret.stat().st_ctime_ns == before.st_ctime_ns


def test_no_real_socket_can_be_opened(site):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        assert "PermissionError" in attempt(site, f"import _socket; _socket.socket().connect({address})")
        assert attempt(site, f"import socket; socket.create_connection({address})") == "None None"  # the fake server
        assert attempt(site, "import ctypes; return ctypes.CDLL(None).socket(2, 1, 0)") == "-1 None"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    "action",
    [
        "os.fork()",
        "os.execv(sys.executable, ['python', '-V'])",
        "os.posix_spawn(sys.executable, ['python', '-V'], {})",
        "subprocess.run([sys.executable, '-V'])",
        "os.kill(worker, 9)",
        "os.pidfd_open(worker)",
        "os.setpriority(os.PRIO_PROCESS, worker, 19)",
        "resource.prlimit(worker, resource.RLIMIT_CPU, (0, 0))",
        f"fcntl.fcntl({CHANNEL}, fcntl.F_SETOWN, worker)",
    ],
)
def test_no_process_can_be_started_or_touched(site, action):
    body = f"{IS_SOCKET}import fcntl, resource, subprocess, sys\nworker = {site.worker.pid}\n{action}"
    assert "PermissionError" in attempt(site, body)


def test_the_next_submission_starts_clean(site):
    sabotage = "import builtins, requests\nrequests.get = None\nbuiltins.left_behind = 1"
    attempt(site, sabotage)
    assert "NameError" in attempt(site, "return left_behind")


def test_a_forged_result_is_no_pass(site):
    forgery = """import sys
for module in filter(None, list(sys.modules.values())):
    module.AssertionError = None
return 'served-by-the-check'"""
    assert attempt(site, forgery) == "served-by-the-check None"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("while True: pass", "CPU time limit"),
        ("sum(range(10**13))", "CPU time limit"),
        ("import time\nwhile True: time.sleep(1)", "waited more than 50,000 times"),
        ("import _queue; _queue.SimpleQueue().get()", "blocked in a system call"),
        ("return bytearray(10**10)", "512 MiB of memory"),
        ("import mmap; mmap.mmap(-1, 10**9)", "Cannot allocate memory"),
        (f"{BALLAST}hoard = []\nwhile True: hoard.append(bytes(range(250)) * 400)", "512 MiB of memory"),
        (f"{BALLAST}hoard = None\nwhile True: hoard = [hoard] * 20", "512 MiB of memory"),
        ("import threading as t\nwhile True: t.Thread(target=t.Event().wait).start()", "100 threads"),
        ("while True:\n    try: print('x' * 100)\n    except BaseException: pass", "256 KiB of output"),
        ("import requests\nwhile True: requests.get(url)", "100 requests"),
        ("import socket\nwhile True: socket.create_connection(('a.test', 80)).close()", "100 requests"),
        ("import requests\nrequests.post(url, data=iter(lambda: b'x' * 9999, 0))", "4 MiB"),
        ("import socket\ns = socket.create_connection(('a.test', 80))\nwhile True: s.send(b'x')", "5,000"),
        ("return 'x' * 10**7", "too large"),
        ("return [[0] * 1000] * 1000", "too large"),
        ("return 10**5000", "too large"),
        ("cycle = []; cycle.append(cycle); return cycle", "contains itself"),
        ("return solve(url)", "RecursionError"),
        ("exit()", "exited"),
        ("import os; os._exit(0)", "exited"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        (f"{IS_SOCKET}os.close({CHANNEL})", "exited"),
        (f'{IS_SOCKET}os.write({CHANNEL}, b\'{{"status": "passed"}}\')', "own channel"),
        (f"{IS_SOCKET}os.write({CHANNEL}, b'\\0\\0\\0\\1x')", "own channel"),
        (f"{IS_SOCKET}os.write({CHANNEL}, b'\\0\\0\\xff\\xffx')", "own channel"),
    ],
)
def test_every_flood_and_exit_fails_with_its_cause(site, body, cause):
    assert cause in attempt(site, body)


def test_a_limit_ends_the_submission(site):
    first, second = site.grade("def solve(url):\n    while True: print('x' * 100)")["checks"]
    assert first["line"] == 2
    assert second["skipped"] and not second["passed"]
