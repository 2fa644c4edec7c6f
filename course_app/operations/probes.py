"""Tries the sandbox for real, on a file of its own making."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from graders.grader import Grader
from graders.protocol import ON_OFFER, URL
from graders.report.checks import gist
from graders.report.defects import explain


def _denied(attempt: str) -> str:
    return f"try:\n    {attempt}\nexcept PermissionError:\n    pass\nelse:\n    raise SystemError('it was allowed')"


def _denied_in_go(attempt: str) -> str:
    body = f'if err := {attempt}; !errors.Is(err, os.ErrPermission) {{ panic("it was allowed") }}'
    return f'package main\nimport ("errors"; "os"; "syscall")\nvar _ = syscall.Getppid\nfunc main() {{ {body} }}'


def probe_go(grader: Grader) -> Iterator[tuple[str, str]]:
    with tempfile.NamedTemporaryFile() as secret:
        request = f'if _, err := http.Get("{URL}"); err != nil {{ panic(err) }}'
        scripts = {
            "Go compiles and runs": f'package main\nimport "net/http"\nfunc main() {{ {request} }}',
            "Go cannot open files": _denied_in_go(f"func() error {{ _, e := os.Open(`{secret.name}`); return e }}()"),
            "Go cannot open real sockets": _denied_in_go(
                "func() error { _, e := syscall.Socket(2, 1, 0); return e }()"
            ),
            "Go cannot signal processes": _denied_in_go("syscall.Kill(0, 0)"),
        }
        for promise, script in scripts.items():
            verdict = grader.snippet(script, language="go")
            yield promise, explain(verdict.defect) if verdict.defect else gist(verdict.checks[0])
            if verdict.defect:
                return


def probe(grader: Grader) -> Iterator[tuple[str, str]]:
    """Each promise of the sandbox, with what is wrong with it. That text is empty if the promise holds."""
    with tempfile.TemporaryDirectory() as folder:
        secret = Path(folder, "secret")
        secret.write_text("secret")
        scripts = {
            "Client libraries work": f"import {', '.join(ON_OFFER)}\nrequests.get('{URL}')\nhttpx.get('{URL}')",
            "Threads work": "import concurrent.futures as f\nf.ThreadPoolExecutor().submit(int).result()",
            "Files cannot be read": _denied(f"open({str(secret)!r})"),
            "Files cannot be written": _denied(f"open({str(secret)!r}, 'w')"),
            "Real sockets cannot be opened": _denied("import _socket; _socket.socket()"),
            "Processes cannot be started": _denied("import os; os.fork() or os._exit(0)"),
            "Processes cannot be signalled": _denied("import os, posix; os.kill(posix.getpid(), 0)"),
        }
        for promise, script in scripts.items():
            yield promise, gist(grader.snippet(script).checks[0])
