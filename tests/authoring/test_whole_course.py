"""A course written from the manual alone, which uses together what other tests try one at a time."""

import json
from textwrap import dedent

import pytest

from graders.authoring.exercise import load_exercise
from graders.report.checks import message
from tests.course.writing import write

FILES = {
    "lessons/README.md": "---\nextends: retrylab\nhide: [locks-and-tokens]\norder: [failing-over]\n---\n",
    "lessons/01-failing-over.md": r"""
        # Failing over

        This builds on [backoff](backoff-and-jitter.md).[^why] See https://example.org/mirrors.

        ## How likely is an answer

        If each of $n$ hosts fails with chance $p$, at $5 or $10 a host, then

        $$
        P(\text{answer}) = 1 - p^n \qquad E[T] = \sum_{k=0}^{n-1} p^k \, t_k \le \frac{t}{1-p}
        $$

        $$
        \begin{aligned} w_0 &= b \\
        w_n &= \begin{cases} 2 w_{n-1} & \text{if } w_{n-1} < c/2 \\ c & \text{otherwise} \end{cases} \end{aligned}
        $$

        ```mermaid
        sequenceDiagram
          autonumber
          participant C as Client
          C-xEast: GET /stock
          Note over C,East: no such name
          alt west is up
            C->>+West: GET /stock
            West-->>-C: 200
          else it is down
            C->>C: give up
          end
        ```

        ```python run scenario=east_is_down
        import requests

        for host in ["east", "west"]:
            try:
                print(requests.get(f"https://{host}.shop.example", timeout=2).json())
            except requests.ConnectionError:
                print(host, "is down")
        ```

        ```output
        east is down
        3
        ```

        [Exercise: Fail over](../exercises/failover/task.md)

        [Exercise: A retry meter](../exercises/meter/task.md)

        [^why]: Another host needs no wait.
    """,
    "lessons/01-failing-over.py": """
        from mirrors import HOSTS

        from graders import dns_failure, reply

        east_is_down = {HOSTS[0]: dns_failure(), "*": reply(json=3)}
    """,
    "mirrors.py": """
        HOSTS = ["east.shop.example", "west.shop.example", "north.shop.example"]
        URLS = [f"https://{host}/stock" for host in HOSTS]
    """,
    "samples.py": """
        def readings(count):
            return [0.1 * (n + 1) for n in range(count)]
    """,
    "exercises/failover/checks.py": """
        from mirrors import HOSTS, URLS

        from graders import *

        EAST, WEST, NORTH = HOSTS
        FAULTS = [dns_failure(), bad_certificate(), stall_handshake(), refuse(), silence(), reply(503)]


        @check(cases=[case(server={EAST: fault, "*": reply(json=3)}, calls=call(URLS)) for fault in FAULTS])
        def moves_to_the_next_host(run):
            rules.returns(run, 3)
            rules.times_out(run, within=2)
            assert [attempt.host for attempt in run.attempts] == [EAST, WEST], "Try each host once, in order."


        @check(server={EAST: dns_failure(), WEST: bad_certificate("wrong_host"), NORTH: silence()}, calls=call(URLS))
        def gives_up(run):
            rules.raises(run, "LookupError")
    """,
    "exercises/failover/solution.py": """
        import aiohttp


        async def stock(urls):
            async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=2)) as session:
                for url in urls:
                    try:
                        async with session.get(url, raise_for_status=True) as response:
                            return await response.json()
                    except (aiohttp.ClientError, TimeoutError):
                        continue
            raise LookupError("no mirror answered")
    """,
    "exercises/failover/starter.py": """
        import aiohttp


        async def stock(urls):
            pass
    """,
    "exercises/failover/task.md": """
        ---
        libraries: [aiohttp]
        ---
        # Fail over

        Write `async def stock(urls)`. Try each URL once, in order, for at most 2 s, and return the first
        good JSON. If all fail, raise `LookupError`.
    """,
    "exercises/meter/provided/quota.py": """
        from dataclasses import dataclass


        class Exhausted(Exception):
            pass


        @dataclass(frozen=True)
        class Entry:
            cost: float
    """,
    "exercises/meter/solution.py": """
        from contextlib import contextmanager

        from quota import Entry, Exhausted


        class Meter:
            def __init__(self, limit, on_full=None):
                self.limit, self.on_full, self.costs = limit, on_full, []

            @property
            def spent(self):
                return sum(self.costs)

            def spend(self, cost):
                if self.spent + cost > self.limit:
                    if self.on_full:
                        self.on_full(self.spent)
                    raise Exhausted(f"only {self.limit - self.spent} left")
                self.costs.append(cost)

            def history(self):
                for cost in self.costs:
                    yield Entry(cost)

            @contextmanager
            def trial(self):
                before = list(self.costs)
                try:
                    yield self
                except Exception:
                    self.costs = before
                    raise
    """,
    "exercises/meter/starter.py": """
        from quota import Entry, Exhausted


        class Meter:
            def __init__(self, limit, on_full=None):
                pass
    """,
    "exercises/meter/task.md": """
        ---
        module: meter
        ---
        # A retry meter

        Write the class `Meter(limit, on_full=None)`. `spend(cost)` adds to `spent`, and
        raises `quota.Exhausted` past the limit, after calling `on_full(spent)`.
        `history()` yields a `quota.Entry` for each cost. `with meter.trial():` undoes
        what was spent inside it if the block raises.
    """,
    "exercises/meter/test_meter.py": """
        import inspect

        import pytest
        from meter import Meter
        from quota import Entry, Exhausted
        from samples import readings


        @pytest.fixture
        def meter():
            return Meter(10)


        @pytest.mark.parametrize("count, total", [(1, 0.1), (2, 0.3), (3, 0.6)])
        def test_adds_up(meter, count, total):
            for cost in readings(count):
                meter.spend(cost)
            assert meter.spent == pytest.approx(total)


        class TestLimit:
            @pytest.mark.see("failing-over#how-likely-is-an-answer")
            def test_refuses(self, meter):
                with pytest.raises(Exhausted, match="10 left"):
                    meter.spend(11)

            def test_calls_back(self):
                heard = []
                meter = Meter(2, on_full=heard.append)
                meter.spend(2)
                with pytest.raises(Exhausted):
                    meter.spend(1)
                assert heard == [2]


        def test_history_is_lazy(meter):
            meter.spend(1)
            assert inspect.isgenerator(meter.history())
            assert list(meter.history()) == [Entry(1)]


        @pytest.mark.hidden
        @pytest.mark.weight(2)
        def test_trial_undoes(meter):
            with pytest.raises(KeyError), meter.trial() as same:
                same.spend(3)
                raise KeyError
            assert same is meter
            assert meter.spent == 0
    """,
}


@pytest.fixture
def course_folder(tmp_path):
    return write(tmp_path / "course", {name: dedent(text).lstrip() for name, text in FILES.items()})


def test_it_passes_check(retrylab, course_folder):
    found = json.loads(retrylab("check", "--json", "failing-over", "failover", "meter").stdout)
    assert found == {"lessons": 1, "exercises": 2, "mistakes": 0, "problems": []}


def test_a_wrong_list_is_explained_once(grader, course_folder):
    folder = course_folder / "exercises/meter"
    wrong = (folder / "solution.py").read_text().replace("on_full(self.spent)", "on_full(cost)")
    said = message(grader.grade(load_exercise(folder), wrong).first_failure)
    assert said.startswith("assert [1] == [2]\n  At index 0 diff: 1 != 2\nThe test failed at")


def test_a_failed_import_names_the_provided_module(grader, course_folder):
    exercise = load_exercise(course_folder / "exercises/meter")
    assert "stamina and quota." in message(grader.grade(exercise, "import numpy").first_failure)
    assert "Did you mean `quota`?" in message(grader.grade(exercise, "import quotas").first_failure)
