"""Simulated clients and threads share one real process. Neither that nor the order of turns may earn a pass."""

import pytest

from graders.report.checks import gist

DIFFERENT = """
    @check(clients={}, calls=call())
    def differ(run):
        results = {{client.result for client in run.clients}}
        assert len(results) > 1, "All alike."
"""
IMPORTS = "import builtins, itertools, logging, os, random, requests, sys\n"
COUNTER = "{0}.n = getattr({0}, 'n', 0) + 1; n = {0}.n\n"


@pytest.mark.parametrize("clients", [2, 20])
@pytest.mark.parametrize(
    "code",
    [
        *(
            COUNTER.format(place) + "def solve(): return n % 20"
            for place in ("requests", "requests.Session", "builtins", "logging.getLogger('a')")
        ),
        COUNTER.format("os") + "def solve(): return n // 2 % 10",
        "os.environ['N'] = os.environ.get('N', '') + 'x'\ndef solve(): return len(os.environ['N'])",
        "def solve(): return next(sys.modules.setdefault('mine', itertools.count()))",
    ],
)
def test_state_that_real_processes_would_not_share_makes_no_difference(grade, code, clients):
    assert gist(grade(DIFFERENT.format(clients), IMPORTS + code).checks[0]) == "All alike."


@pytest.mark.parametrize(
    "code",
    [
        COUNTER.format("requests") + "def solve(): return n + random.random()",
        "def solve(): requests.kept = [getattr(requests, 'kept', 0), object()]; return id(requests.kept[1])",
        "def solve(): return hash(object())",
        "requests.shared = vars(requests).get('shared') or requests.Session()\ndef solve(): return os.getpid()",
    ],
)
def test_what_differs_between_real_processes_still_does(grade, code):
    assert grade(DIFFERENT.format(5), IMPORTS + code).status == "passed"


ONE_WINS = """
    @check(server=reply(after=1), calls=[call(), together({})])
    def one_wins(run):
        assert run.results.count(True) == 1, "Two won."
"""
TWINS, UNLIKE = "*[method('take', URL)] * 3", "method('grab'), method('take', URL)"
PRIZE = """
import contextlib, requests, threading
class solve:
    def __init__(self):
        self.free, self.lock = True, threading.Lock()
    def grab(self):
        with self.lock: return vars(self).update(free=False, won=self.free) or self.won
    def take(self, url):
        {before}
        with {guard}:
            if not self.free:
                return False
            self.free = False
        return True
    @contextlib.contextmanager
    def spinning(self):
        while not self.lock.acquire(blocking=False): pass
        try: yield
        finally: self.lock.release()
"""
PLACES = [(TWINS, "pass"), (UNLIKE, "pass"), (TWINS, "requests.get(url)"), (TWINS, "for _ in range(5000): pass")]


@pytest.mark.parametrize(("calls", "before"), PLACES)
def test_a_check_and_its_act_without_a_lock_are_caught(grade, calls, before):
    [check] = grade(ONE_WINS.format(calls), PRIZE.format(before=before, guard="contextlib.nullcontext()")).checks
    assert gist(check).startswith("Two won.") and "just before line 13" in gist(check)


@pytest.mark.parametrize("guard", ["self.lock", "self.spinning()"])
@pytest.mark.parametrize(("calls", "before"), PLACES)
def test_code_with_a_lock_passes_every_interleaving(grade, calls, before, guard):
    assert grade(ONE_WINS.format(calls), PRIZE.format(before=before, guard=guard)).status == "passed"


@pytest.mark.parametrize(
    ("calls", "code"),
    [
        ("[call(), call()]", "def solve(): pass"),
        ("together(call(), call())", "async def solve(): pass"),
        ("together(call(), [pause(0.5), call()])", "import time\ndef solve(): time.sleep(1)"),
    ],
)
def test_a_run_in_which_no_thread_can_interrupt_another_is_played_once(grade, calls, code):
    checks = f"""
        runs = []
        @check(calls={calls})
        def once(run):
            runs.append(run)
            assert len(runs) == 1
    """
    assert grade(checks, code).status == "passed"
