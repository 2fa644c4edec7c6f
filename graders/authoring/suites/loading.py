"""Reads an exercise's test files, and has a tester list their tests."""

from functools import lru_cache
from pathlib import Path

from msgspec import msgpack
from msgspec.structs import replace

from graders.authoring.authored import read_authored
from graders.authoring.modules import PROVIDED, find_helpers
from graders.authoring.suites.messages import Job, Listing, Report, receive
from graders.authoring.suites.suite import Suite
from graders.authoring.suites.testers import tester
from graders.authoring.version import files_for_checks
from graders.model.defects import GaveUp, Misuse
from graders.model.errors import AuthorError, PlatformError
from graders.wire.messages import frame
from graders.wire.modules import Module

_answers = msgpack.Decoder(Listing | Report)


def load_suite(folder: Path, test_files: list[Path], module: str, provided: tuple[Module, ...]) -> Suite:
    if not module.isidentifier():
        raise AuthorError(Misuse("bad_module", module, path=str(folder / "task.md"), line=1))
    files = {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in files_for_checks(folder)
        # A learner's copy of the code may lie beside the tests, and must not be taken for a helper.
        if not path.is_relative_to(folder / PROVIDED) and path != folder / f"{module}.py"
    }
    for path in [*test_files, *folder.glob("conftest.py")]:
        for helper in find_helpers(path, read_authored(path)):
            if not Path(helper.path).is_relative_to(folder) and helper.name.partition(".")[0] != module:
                name = helper.name.replace(".", "/") + ("/__init__.py" if helper.package == helper.name else ".py")
                files[name] = helper.source.encode()
    suite = Suite(module, tuple(path.name for path in test_files), tuple(sorted(files.items())))
    # Tests are collected by importing them, and they import the code: a parameter may be one of its classes.
    answer = folder / "solution.py" if (folder / "solution.py").is_file() else folder / "starter.py"
    return _listed(suite, answer, read_authored(answer), provided)


@lru_cache(maxsize=512)
def _listed(suite: Suite, answer: Path, source: str, provided: tuple[Module, ...]) -> Suite:
    place = str(answer.with_name(suite.test_files[0]))
    try:
        with suite.written() as folder, tester(suite) as (channel, _):
            job = Job(replace(suite, files=()), str(folder), str(answer.parent), source, provided, str(answer))
            channel.sendall(frame(job))
            listing = receive(channel, _answers)
    except EOFError:
        raise AuthorError(Misuse("tester_ended", path=place, line=1)) from None
    except (PlatformError, OSError) as error:
        raise AuthorError(GaveUp(1, str(error), path=place, line=1)) from error
    if isinstance(listing, Report):
        assert listing.defect is not None
        raise AuthorError(listing.defect)
    return replace(suite, tests=listing.tests, exported=listing.exported)
