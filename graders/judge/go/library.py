"""Go's standard library with the simulator in it. It is built once for each toolchain and engine, and then cached."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from graders.judge.go.installation import Installation, go_environment
from graders.judge.go.overlay import PatchFailed, overlay, overlay_digest
from graders.model.defects import GoMissing
from graders.model.errors import AuthorError
from graders.protocol import GO_ON_OFFER

UNUSED_SECONDS = 30 * 86_400
# The fake server speaks only HTTP/1.1, and the less there is to link, the sooner a verdict comes.
_FLAGS = ["-tags=faketime,nethttpomithttp2", "-trimpath", "-gcflags=all=-dwarf=false", "-buildmode=exe"]
_LISTING = "{{if .Export}}{{.ImportPath}}={{.Export}}{{end}}"


@cache
def folder_for(go: Installation) -> Path:
    compiler = (go.tools / "compile").stat().st_size  # Two distributions may build one version differently.
    digest = hashlib.sha256(repr((go, compiler, GO_ON_OFFER, _FLAGS, overlay_digest())).encode()).hexdigest()
    return _caches() / "retrylab" / "go" / digest[:16]


def _caches() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute()


def prepared(go: Installation) -> Path:
    """A folder with every package's archive, their list in `importcfg`, and the program `instrument`."""
    folder = folder_for(go)
    if folder.exists():
        with suppress(OSError):  # An operator may have made the cache read-only.
            os.utime(folder)
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with (folder.parent / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                _remove_unused(folder.parent)
                _build(go, folder)
    except (OSError, PatchFailed) as error:
        raise AuthorError(GoMissing(go.version, str(error))) from error
    except subprocess.CalledProcessError as error:
        raise AuthorError(GoMissing(go.version, error.stderr.strip())) from error
    return folder


def _remove_unused(libraries: Path) -> None:
    """Every upgrade of Go or of the engine leaves one behind."""
    for folder in libraries.glob("*/"):
        if time.time() - folder.stat().st_mtime > UNUSED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


def _build(go: Installation, folder: Path) -> None:
    """The folder appears whole or not at all."""
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="building-") as temporary:
        root, built = Path(temporary, "root"), Path(temporary, "built")
        built.mkdir()
        _mirror(go.root, root, {Path("src", name): text for name, text in overlay(go.root / "src").items()})

        def run(command: str, *arguments: str) -> str:
            line = [str(go.command), command, *_FLAGS, *arguments]
            settings = go_environment() | {"GOROOT": str(root), "XDG_CACHE_HOME": str(_caches())}
            return subprocess.run(
                line, env=settings, cwd=root / "src", capture_output=True, text=True, check=True
            ).stdout

        lines = []
        for entry in run("list", "-deps", "-export", "-f", _LISTING, "retrylab/simulator", *GO_ON_OFFER).splitlines():
            package, _, archive = entry.partition("=")
            name = f"{package.replace('/', '-')}.a"
            shutil.copyfile(archive, built / name)
            lines.append(f"packagefile {package}={name}\n")
        (built / "importcfg").write_text("".join(lines))
        run("build", "-ldflags=-s -w", "-o", str(built / "instrument"), "retrylab/instrument")
        built.rename(folder)


def _mirror(installed: Path, copy: Path, files: dict[Path, str]) -> None:
    """Links to all that is installed, except for these files. The go command's own `-overlay` cannot add a package."""
    for folder in sorted({folder for path in files for folder in path.parents}):
        (copy / folder).unlink(missing_ok=True)
        (copy / folder).mkdir()
        for entry in (installed / folder).glob("*"):
            (copy / folder / entry.name).symlink_to(entry)
    for path, text in files.items():
        (copy / path).unlink(missing_ok=True)
        (copy / path).write_text(text, encoding="utf-8")
