"""Starts testers: the trusted processes in which test files run, each forked from a template that has pytest ready.

A test may patch a library, change the folder or leave a thread behind. In a process of its own, that reaches neither
the site nor the next submission. No template starts until an exercise has a test file.
"""

import atexit
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import msgpack

from graders.authoring.suites.messages import Fork, Reap, receive
from graders.authoring.suites.suite import Suite
from graders.model.errors import PlatformError
from graders.protocol import ENVIRONMENT, LOADER_SETTINGS, ON_OFFER
from graders.wire.messages import frame

STARTUP_SECONDS = 60
_BOOTSTRAP = """import sys
sys.path += [folder for folder in sys.argv[1].splitlines() if folder not in sys.path]
from graders.judge.tester.template import main
main(int(sys.argv[2]))"""
_pids = msgpack.Decoder(int)


class _Template:
    def __init__(self) -> None:
        # Not the current folder, which may hold submissions named like a library.
        folders = [folder for entry in sys.path if (folder := Path(entry).resolve()) != Path.cwd()]
        packages = "\n".join(map(str, [*folders, Path(__file__).parents[3]]))
        inherited = {name: os.environ[name] for name in (*LOADER_SETTINGS, "TMPDIR") if name in os.environ}
        self.control, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-S", "-P", "-X", "utf8", "-c", _BOOTSTRAP, packages, str(theirs.fileno())],
                env=ENVIRONMENT | inherited | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )


_lock = threading.Lock()
_template: _Template | None = None


def _forget_template() -> None:
    """A forked judge starts its own, since two processes cannot share one channel."""
    global _lock, _template
    _lock, _template = threading.Lock(), None


@atexit.register
def _stop_template() -> None:
    if _template:
        _template.control.close()
        _template.process.kill()
        _template.process.wait()


os.register_at_fork(after_in_child=_forget_template)


@contextmanager
def tester(suite: Suite, descriptors: Sequence[int] = ()) -> Iterator[tuple[socket.socket, int]]:
    """The channel to a new tester, and its process id. It gets copies of the descriptors."""
    global _template
    code = b"".join(content for name, content in suite.files if name.endswith(".py"))
    order = frame(Fork([name for name in ON_OFFER if name.encode() in code]))
    channel, theirs = socket.socketpair()
    with channel:
        try:
            with theirs, _lock:
                if _template is None or _template.process.poll() is not None:
                    _template = _Template()
                template = _template
                socket.send_fds(template.control, [order], [theirs.fileno(), *descriptors])
            channel.settimeout(STARTUP_SECONDS)
            pid = receive(channel, _pids)
        except (OSError, EOFError) as error:
            raise PlatformError("The process that runs test files did not start.") from error
        try:
            yield channel, pid
        finally:
            # The template reaps it only when told to, so until then its pid cannot be anyone else's.
            with _lock, suppress(OSError):
                if template.process.poll() is None:
                    os.kill(pid, signal.SIGKILL)
                    template.control.sendall(frame(Reap(pid)))
