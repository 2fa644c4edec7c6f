"""`libraries:` in a task's front matter offers installed packages to that exercise alone."""

import sys
from textwrap import dedent

import pytest

from graders.authoring.exercise import load_exercise
from graders.model.errors import AuthorError
from graders.report.checks import gist, traceback
from graders.report.defects import explain_with_place

FAILOVER = """
    import aiohttp, asyncio, backoff, pydantic
    class Stock(pydantic.BaseModel):
        count: int
    @backoff.on_exception(backoff.expo, (aiohttp.ClientError, TimeoutError), max_tries=9)
    async def get(session, url):
        async with session.get(url, raise_for_status=True) as response:
            return Stock.model_validate_json(await response.read())
    async def solve(url):
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=2)) as session:
            try:
                await session.get("https://gone.example")
            except aiohttp.ClientConnectorDNSError:
                return (await get(session, url)).count
"""
PAYMENT = """
    import stripe
    def solve(url):
        client = stripe.StripeClient("sk_test_dummy", max_network_retries=2)
        return client.v1.payment_intents.create({"amount": 500, "currency": "eur"}).id
"""
RETURNS_3 = "@check()\ndef three(run): rules.returns(run, 3)"


@pytest.fixture
def offering(make_exercise):
    def make(libraries, checks=RETURNS_3):
        folder = make_exercise(checks).folder
        (folder / "task.md").write_text(f"---\ntitle: ignored\nlibraries: {libraries}\n---\n# Task\n", newline="\r\n")
        return load_exercise(folder)

    return make


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a made-up distribution in a folder on the path."""
    site = tmp_path / "site"
    monkeypatch.syspath_prepend(site)

    def write(name, files, requires=(), version="1"):
        info = f"{name.replace('-', '_')}-1.dist-info"
        lines = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {each}" for each in requires)]
        files = {**files, f"{info}/METADATA": "\n".join(lines)}
        for path, text in {**files, f"{info}/RECORD": "".join(f"{path},,\n" for path in files)}.items():
            (site / path).parent.mkdir(parents=True, exist_ok=True)
            (site / path).write_text(text)
        return site

    return write


def assert_passes(verdict):
    assert verdict.status == "passed", explain_with_place(verdict.defect) or traceback(verdict.checks[0])


def test_aiohttp_backoff_pydantic_and_stripe_work(grader, offering):
    listed = "[aiohttp, backoff, pydantic, stripe]"
    checks = """
        FAULTS = [reply(503), silence(), refuse(), bad_certificate(), stall_handshake(), corrupt_record(), reset()]
        @check(server={"api.example.test": [*FAULTS, reply(json={"count": "3"})]}, clients=2)
        def outlasts(run):
            rules.returns(run, 3)
            rules.attempts(run, 9)
            rules.times_out(run, within=2)
    """
    exercise = offering(listed, checks)
    assert_passes(first := grader.grade(exercise, dedent(FAILOVER)))
    assert grader.grade(exercise, dedent(FAILOVER)) == first
    checks = """
        @check(server={"api.stripe.com": [reset(), reply(503, json={}), reply(json={"id": "pi_1"})]})
        def pays(run):
            rules.returns(run, "pi_1")
            rules.attempts(run, 3)
            rules.one_key_per_call(run)
    """
    assert_passes(grader.grade(offering(listed, checks), dedent(PAYMENT)))
    assert "stamina, aiohttp, backoff, pydantic and stripe." in gist(grader.grade(exercise, "import flask").checks[0])
    assert "is not available here" in gist(grader.snippet("import aiohttp").checks[0])


def test_dependencies_come_from_metadata_and_the_rest_stays_closed(grader, offering, install):
    needs = ["cloud-part", "left-out; extra == 'more'", "absent; sys_platform == 'none'"]
    install("shop-sdk", {"shop/__init__.py": "", "shop/late.py": "from cloud.part import ONE"}, needs, version="2")
    install("cloud-part", {"cloud/part.py": "ONE = 1"}, ["shop-sdk"])
    site = install("left-out", {"left_out.py": "SECRET = 1"})
    exercise = offering("shop")
    code = "import importlib.metadata as m, shop.late as s\ndef solve(url): return s.ONE + int(m.version('shop-sdk'))"
    assert_passes(grader.grade(exercise, code))
    for attempt, refusal in {
        "import left_out": "not available here",
        f"open({str(site / 'left_out.py')!r})": "PermissionError",
        f"open({str(site / 'shop/late.py')!r}, 'a')": "PermissionError",
        f"open({str(exercise.checks_path)!r})": "PermissionError",
        "import _socket; _socket.socket()": "PermissionError",
    }.items():
        assert refusal in gist(grader.grade(exercise, attempt).checks[0])
    assert [module.name for module in offering("['shop-sdk[more]']").offer.modules] == ["cloud", "left_out", "shop"]


def test_the_version_covers_every_dependency(offering, install):
    install("shop", {"shop.py": ""}, ["part"])
    install("part", {"part.py": ""})
    before = offering("[shop]").version
    install("part", {"part.py": ""}, version="2")
    assert len({before, offering("[shop]").version, offering("[]").version}) == 3


@pytest.mark.parametrize(
    ("libraries", "words"),
    [
        ("[json, absent]", f"task.md:3: The library absent is not installed. Install it with `{sys.executable} -m pip"),
        ("[shop]", "The library part is not installed"),
        ("[backoff>=999]", "pip install 'backoff>=999'`"),
        ("['../x']", "task.md:3: `../x` is not a package's name"),
        ("[course]", "learners could read checks or solutions"),
        ("{a: b}", "task.md: ValidationError"),
    ],
)
def test_a_library_that_cannot_be_offered_is_named_at_load(offering, install, libraries, words):
    install("shop", {"shop.py": ""}, ["part"])
    install("course", {"course_app/__init__.py": ""})
    with pytest.raises(AuthorError) as refusal:
        offering(libraries)
    assert words in explain_with_place(refusal.value.defect)


def test_a_library_that_fails_to_import_is_the_authors_error(grader, offering, install):
    install("shop", {"shop.py": "1 / 0"})
    verdict = grader.grade(offering("[shop]"), "def solve(url): return 3")
    assert verdict.status == "error"
    assert "task.md: The library shop cannot be imported in the sandbox: Zero" in explain_with_place(verdict.defect)
