"""Every way of waiting or telling the time follows the simulation."""

import pytest

from graders.report.checks import gist

WAITS_FOR_THREE_SECONDS = {
    "sleep": "time.sleep(3)",
    "sleep what is left": "end = time.time() + 3\nwhile (left := end - time.time()) > 0: time.sleep(left)",
    "watching the clock": "end = time.monotonic() + 3\nwhile time.monotonic() < end: pass",
    "select": "select.select([], [], [], 3)",
    "poll": "select.poll().poll(3000)",
    "selectors": "selectors.DefaultSelector().select(3)",
    "socket timeout": """s = socket.create_connection(('api.example.test', 80), 3)
with contextlib.suppress(socket.timeout): s.recv(1)""",
    "kernel timeout": """import struct
s = socket.create_connection(('api.example.test', 80))
s.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack('ll', 3, 0))
with contextlib.suppress(BlockingIOError): s.recv(1)""",
    "event": "threading.Event().wait(3)",
    "timer": "e = threading.Event(); threading.Timer(3, e.set).start(); e.wait()",
    "lock": "lock = threading.Lock(); lock.acquire(); lock.acquire(timeout=3)",
    "semaphore": "threading.Semaphore(0).acquire(timeout=3)",
    "queue": "with contextlib.suppress(queue.Empty): queue.Queue().get(timeout=3)",
    "simple queue": "with contextlib.suppress(queue.Empty): queue.SimpleQueue().get(timeout=3)",
    "join": "t = threading.Thread(target=time.sleep, args=[9]); t.start(); t.join(3); assert t.is_alive()",
    "pool": "with futures.ThreadPoolExecutor(4) as pool: list(pool.map(time.sleep, [1.5] * 8))",
    "future": "futures.wait([futures.ThreadPoolExecutor().submit(time.sleep, 9)], timeout=3)",
    "sched": "import sched; s = sched.scheduler(); s.enter(3, 0, int); s.run()",
    "asyncio.sleep": "asyncio.run(asyncio.sleep(3))",
    "gather": "async def main(): await asyncio.gather(asyncio.sleep(3), asyncio.sleep(2))\nasyncio.run(main())",
    "asyncio.timeout": """async def main():
    async with asyncio.timeout(3): await asyncio.Event().wait()
with contextlib.suppress(TimeoutError): asyncio.run(main())""",
    "to_thread": "asyncio.run(asyncio.to_thread(time.sleep, 3))",
    "own loop": "asyncio.new_event_loop().run_until_complete(asyncio.sleep(3))",
    "alarm": """import signal
signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
signal.alarm(3)
with contextlib.suppress(ZeroDivisionError): time.sleep(9)""",
    "sleep through an alarm": "import signal; signal.signal(signal.SIGALRM, print); signal.alarm(1); time.sleep(3)",
    "sleep kept on a class": "class Waiter: sleep = time.sleep\nWaiter().sleep(3)",
}
IMPORTS = (
    "import asyncio, contextlib, queue, select, selectors, socket, threading, time\nfrom concurrent import futures\n"
)


@pytest.mark.parametrize("way", WAITS_FOR_THREE_SECONDS)
def test_waiting_takes_virtual_time(script, way):
    verdict = script(IMPORTS + WAITS_FOR_THREE_SECONDS[way])
    assert verdict.status == "passed", verdict.checks[0]
    assert verdict.history[0].duration == pytest.approx(3, abs=0.011)


def test_every_clock_moves_together(printed):
    code = """
        import datetime as d, time
        clocks = [
            time.time, time.monotonic, time.perf_counter, lambda: time.time_ns() / 1e9,
            lambda: time.monotonic_ns() / 1e9,
            lambda: time.clock_gettime(time.CLOCK_MONOTONIC), lambda: time.mktime(time.localtime()),
            lambda: d.datetime.now().timestamp(), lambda: d.datetime.today().timestamp(),
        ]
        before = [clock() for clock in clocks]
        time.sleep(86400)
        print({clock() - then for clock, then in zip(clocks, before)})
        print(d.datetime.now(), d.datetime.now(d.UTC), d.date.today(), time.strftime('%H'), time.gmtime().tm_hour)
        print(repr(d.datetime.now()))
    """
    assert printed(code) == [
        "{86400.0}",
        "2030-01-16 21:00:00 2030-01-16 12:00:00+00:00 2030-01-16 21 12",
        "datetime.datetime(2030, 1, 16, 21, 0)",
    ]


@pytest.mark.parametrize(
    ("seconds", "error"),
    [("-1", "ValueError"), ("float('nan')", "ValueError"), ("1e30", "OverflowError"), ("'7'", "TypeError")],
)
def test_sleep_refuses_what_the_real_one_does(script, seconds, error):
    assert f"raised {error}" in gist(script(f"import time; time.sleep({seconds})").checks[0])


@pytest.mark.parametrize(
    "code",
    [
        "import requests\n\nrequests.get('https://api.example.test')",
        "import threading\n\nthreading.Event().wait()",
        "import queue\ndef take():\n    queue.Queue().get()\ntake()",
        "import asyncio\nasync def main():\n    await asyncio.Event().wait()\nasyncio.run(main())",
        "import asyncio, httpx\nasync def main():\n    await httpx.AsyncClient(timeout=None).get('http://a.test')\nasyncio.run(main())",
    ],
)
def test_waiting_for_ever_is_reported_with_its_line(script, code):
    [check] = script(code, server="silence()").checks
    assert "waits for ever on line 3" in gist(check)
    assert check.line == 3


def test_a_stuck_check_does_not_spoil_the_next_even_under_a_bare_except(grade):
    checks = """
        @check(server=silence())
        def first(run): ...
        @check(server=reply(json=1))
        def second(run):
            assert run.result == 1, "result"
    """
    code = """
        import requests
        def solve(url):
            while True:
                try:
                    return requests.get(url).json()
                except:
                    pass
    """
    assert [check.passed for check in grade(checks, code).checks] == [False, True]


def test_polling_a_silent_server_counts_as_waiting_on_it(grade):
    checks = "@check(server=silence())\ndef limited(run): rules.times_out(run, within=10)"
    code = """
        import select, socket, time
        def solve(url):
            with socket.create_connection(("api.example.test", 80)) as line:
                line.sendall(b"GET / HTTP/1.1\\r\\nHost: x\\r\\n\\r\\n")
                for _ in range(12):
                    time.sleep(1)
                    select.select([line], [], [], 0)
    """
    assert "Attempt 1 waited 12 s on a silent server" in gist(grade(checks, code).checks[0])


def test_an_absurd_wait_is_cut_short(script):
    assert "still waiting after 7 days" in gist(script("import time; time.sleep(9e9)").checks[0])


@pytest.mark.parametrize(
    ("arguments", "code", "outcome"),
    [
        ("CANCEL", "def solve(event): event.wait(60)", "returned"),
        ("", "import asyncio\nasync def solve(): await asyncio.sleep(60)", "cancelled"),
    ],
)
def test_a_call_can_be_cancelled(grade, arguments, code, outcome):
    checks = f"@check(calls=together(call({arguments}), [pause(2.5), cancel()]))\ndef cancels(run): ..."
    [call] = grade(checks, code).history[0].calls
    assert (call.end, call.outcome) == (2.5, outcome)


def test_a_clock_jump_moves_only_the_wall_clock(grade):
    checks = """
        @check(calls=together(call(), [pause(1), clock_jump(-3600)]))
        def jumps(run):
            assert run.result == (-3598, 2), run.result
    """
    code = """
        import time
        def solve():
            wall, steady = time.time(), time.monotonic()
            time.sleep(2)
            return time.time() - wall, time.monotonic() - steady
    """
    assert grade(checks, code).status == "passed"


@pytest.mark.parametrize(
    "code",
    [
        """
        import threading, time
        class solve:
            def __init__(self): self.lock = threading.Lock()
            def work(self):
                with self.lock: time.sleep(1)
        """,
        """
        import asyncio
        class solve:
            def __init__(self): self.lock = asyncio.Lock()
            async def work(self):
                async with self.lock: await asyncio.sleep(1)
        """,
    ],
)
def test_overlapping_calls_share_one_object(grade, code):
    checks = """
        @check(calls=[call(), together(method("work"), method("work"), [pause(0.5), method("work")]), method("work")])
        def overlaps(run): ...
    """
    calls = grade(checks, code).history[0].calls
    assert sorted(call.end for call in calls) == [0, 1, 2, 3, 4]
    assert [call.lane for call in calls] == ["", "A", "B", "C", ""]


def test_of_overlapping_calls_only_one_is_on_the_main_thread(grade):
    checks = """
        @check(calls=[together(call(), [pause(0.5), call()]), call()])
        def threads(run):
            assert [each.outcome for each in run.calls] == ["returned", "raised", "returned"]
    """
    code = "import signal, time\ndef solve(): signal.signal(signal.SIGALRM, print); time.sleep(1)"
    assert grade(checks, code).status == "passed"
