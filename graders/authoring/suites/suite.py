"""An exercise's test files, held in memory with everything that they read."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import ClassVar

from msgspec import Struct, msgpack
from msgspec.structs import replace

MOST_TESTS = 1000
Exported = tuple[tuple[str, tuple[str, ...]], ...]  # by module, the names that `import *` brings


class Test(Struct, frozen=True):
    """One test, with what the site reads of any check."""

    takes_faults: ClassVar[bool] = False
    key: str  # finds it again among the tests that pytest collects
    name: str
    title: str
    file: str
    line: int
    hidden: bool
    weight: int
    see: str
    parameters: str = ""  # They follow its title.


class Suite(Struct, frozen=True):
    module: str  # the name under which the tests import the learner's code
    test_files: tuple[str, ...]
    files: tuple[tuple[str, bytes], ...]  # by path: the test files, their helpers and their data
    tests: tuple[Test, ...] = ()  # visible ones first
    exported: Exported = ()

    @contextmanager
    def written(self) -> Iterator[Path]:
        """A folder for one run, so that what a test writes there reaches neither the course nor the next run."""
        from tempfile import TemporaryDirectory  # slow to import, and most exercises never get here

        with TemporaryDirectory(prefix="retrylab-tests-", ignore_cleanup_errors=True) as name:
            folder = Path(name).resolve()
            for relative, content in self.files:
                (folder / relative).parent.mkdir(parents=True, exist_ok=True)
                (folder / relative).write_bytes(content)
            yield folder


@lru_cache(maxsize=2048)
def suite_digest(suite: Suite) -> str:
    """Of all that can change a verdict. It is the same for a copy of the course with other line ends."""
    from importlib.metadata import version

    files = tuple((name, content.replace(b"\r\n", b"\n")) for name, content in suite.files)
    return hashlib.sha256(msgpack.encode([replace(suite, files=files), version("pytest")])).hexdigest()
