"""The shared fixtures are in tests/fixtures, a subject to a file."""

import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from course_app.cli import OBJECTS_BETWEEN_COLLECTIONS

# Hundreds of tests start Python. Without cached bytecode, each would compile Flask and SQLAlchemy again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

pytest_plugins = [
    f"tests.fixtures.{name}" for name in ("site", "databases", "caches", "services", "server", "browser", "grading")
]

# These run first and in this order, so that the processes of `make test` end together.
LONGEST = ("tests/test_course.py", "tests/grading/queue/", "tests/browser/", "tests/graders/", "tests/platform/")

gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)

# Both the deadline and `too_slow` go by the wall clock, so they would test the machine.
hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(path) for path in LONGEST])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped((yield), collector.config)


def _fail_if_skipped(report, config):
    if report.skipped and not hasattr(report, "wasxfail") and config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"With --no-skips, this is a failure. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_developers_site(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("RETRYLAB_")]:
            patch.delenv(name)
        patch.setenv("LANGUAGE", "en")
        patch.setenv("RETRYLAB_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parent.parent
