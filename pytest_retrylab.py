"""The pytest plugin. It imports the engine only when a test asks for `fake_network`, to keep the start fast."""

import re
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from graders.fixture.network import LocalNetwork

FIXTURE = "fake_network"
_network: "pytest.StashKey[LocalNetwork]" = pytest.StashKey()
_seed = pytest.StashKey[int]()
_SEED_ID = re.compile(r"\[seed=\d+\]$|-seed=\d+|seed=\d+-")


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    # Pytest would rewrite the assertions of every module that is installed with a plugin, and ignore their bytecode.
    marked: set[str] = getattr(pluginmanager.rewrite_hook, "_must_rewrite", set())
    marked -= {name for name in marked if name.partition(".")[0] in ("graders", "course_app")}
    group = parser.getgroup(FIXTURE)
    group.addoption("--fake-network-seed", type=int, default=0, metavar="SEED", help="The seed of chance. Default: 0.")
    group.addoption(
        "--fake-network-seeds", type=int, metavar="N", help="Repeat each test that uses fake_network with N seeds."
    )


def pytest_configure(config: pytest.Config) -> None:
    if (count := config.option.fake_network_seeds) is not None and count < 1:
        raise pytest.UsageError("--fake-network-seeds must be at least 1.")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    first, count = metafunc.config.option.fake_network_seed, metafunc.config.option.fake_network_seeds
    if count and FIXTURE in metafunc.fixturenames:
        metafunc.parametrize(FIXTURE, range(first, first + count), indirect=True, ids="seed={}".format)


@pytest.fixture
def fake_network(request: pytest.FixtureRequest) -> "Iterator[LocalNetwork]":
    """A fake server for every host, virtual time and seeded chance, until the end of the test."""
    from graders.fixture.network import LocalNetwork

    item = request.node
    seed = item.stash[_seed] = getattr(request, "param", request.config.option.fake_network_seed)
    # Each test has its own chance, which does not depend on the tests before it or on how its seed was chosen.
    network = LocalNetwork(item.path, f"{seed} {item.path.name} {_SEED_ID.sub('', item.nodeid.partition('::')[2])}")
    network.switch_on()
    item.stash[_network] = network
    yield network
    network.switch_off()


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    try:
        if _network in item.stash:
            item.stash[_network].resume()
        yield
    except BaseException as error:
        _end_phase(item, error)
        raise
    _end_phase(item, None)


pytest_runtest_setup = pytest_runtest_teardown = pytest_runtest_call


def _end_phase(item: pytest.Item, error: BaseException | None) -> None:
    __tracebackhide__ = True
    if _network in item.stash:
        from graders.fixture.outcomes import end_phase

        end_phase(item.stash[_network], error)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
    report = yield
    if _network in item.stash:
        if report.failed:
            from graders.fixture.outcomes import timelines

            report.sections.append((FIXTURE, timelines(item.stash[_network], item.stash[_seed])))
        if call.when == "teardown":
            del item.stash[_network]
    return report
