"""The Go that is installed on this machine."""

import os
import re
import shutil
import subprocess
import sys
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from graders.model.defects import GoMissing
from graders.model.errors import AuthorError
from graders.protocol import OLDEST_GO

# Nothing in the operator's settings may change what is built, or make the go command download anything.
_SETTINGS = {
    "GOENV": "off",
    "GOFLAGS": "",
    "GOTOOLCHAIN": "local",
    "GOPROXY": "off",
    "GOWORK": "off",
    "CGO_ENABLED": "0",
}
_INHERITED = ("HOME", "XDG_CACHE_HOME", "GOCACHE", "TMPDIR", "LD_LIBRARY_PATH")


class Installation(NamedTuple):
    command: Path
    version: str  # go1.26.3
    root: Path
    tools: Path


def go_environment() -> dict[str, str]:
    return _SETTINGS | {name: os.environ[name] for name in _INHERITED if name in os.environ}


def find_go() -> Installation:
    """Raises AuthorError with GoMissing unless the `go` on the PATH is recent enough."""
    if sys.platform != "linux" or not (found := shutil.which("go")):
        raise AuthorError(GoMissing())
    command = Path(found).absolute()
    go = _describe(command, command.stat().st_mtime_ns)
    release = re.match(r"go(\d+)\.(\d+)", go.version) if go else None
    if not go or not release or tuple(map(int, release.groups())) < OLDEST_GO:
        raise AuthorError(GoMissing(go.version if go else ""))
    return go


@lru_cache(maxsize=4)
def _describe(command: Path, modified: int) -> Installation | None:
    """`modified` makes a running worker notice an upgrade."""
    try:
        asked = [str(command), "env", "GOVERSION", "GOROOT", "GOTOOLDIR"]
        answer = subprocess.run(asked, env=go_environment(), cwd="/", capture_output=True, text=True, check=True)
        version, root, tools = answer.stdout.splitlines()
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return Installation(command, version, Path(root), Path(tools))
