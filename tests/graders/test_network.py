"""Hosts, lookups, handshakes and idle connections, as a check sees them."""

import pytest

from graders.authoring.trial import TrialFault
from graders.model.errors import AuthorError
from graders.report.checks import gist
from graders.report.defects import explain_with_place
from graders.report.story import tell

EACH_URL = """
    import requests
    def solve(*urls, **options):
        seen = []
        for url in urls:
            try:
                seen.append(requests.get(url, timeout=2, **options).text)
            except requests.RequestException as error:
                seen.append(type(error).__name__)
        return seen
"""


def passes(verdict):
    assert verdict.status == "passed", explain_with_place(verdict.defect) or gist(verdict.checks[0])
    return verdict.history[0]


def test_one_server_answers_for_every_host(grade):
    checks = """
        URLS = "https://API.Shop.example./", "http://localhost:8000", "https://192.0.2.7", "https://bücher.example"
        @check(server=lambda request: reply(body=request.host), calls=call(*URLS))
        def names(run):
            rules.returns(run, ["api.shop.example", "localhost", "192.0.2.7", "xn--bcher-kva.example"])
    """
    passes(grade(checks, EACH_URL))


def test_each_host_has_its_own_steps_and_the_timeline_names_it(grade):
    checks = """
        A, B, C = "https://a.example/x", "https://b.example/x", "https://c.example/x"
        server = {"a.example": [refuse(), reply(body="a")], "B.example": reply(body="b")}
        @check(server=server, calls=call(B, A, B, A, C))
        def hosts(run):
            rules.returns(run, ["b", "ConnectionError", "b", "a", "ConnectionError"])
            assert [a.outcome for a in run.attempts] == ["response", "refused", "response", "response", "unresolved"]
    """
    assert [line.text for line in tell(passes(grade(checks, EACH_URL)))][4:6] == [
        "Attempt 4 (GET a.example/x) got 200 OK.",
        "Attempt 5 (c.example) could not connect: the name was not found.",
    ]


def test_hosts_can_share_one_state_which_each_run_gets_afresh(grade):
    checks = """
        class Counter:
            count = 0
            def __call__(self, request):
                self.count += 1
                return reply(body=str(self.count))
        shared = Counter()
        server = {"a.example": shared, "*": slow_dns(shared, seconds=1)}
        @check(server=server, calls=call("https://a.example", "https://z.example"), cases=[case(), case()])
        def counts(run):
            rules.returns(run, ["1", "2"])
            assert run.server["a.example"].count == 2
    """
    passes(grade(checks, EACH_URL))


def test_a_trial_plays_its_faults_on_the_first_host(grader, make_exercise):
    exercise = make_exercise("@check(server={'api.example.test': reply()}, calls=call(URL, URL))\ndef first(run): ...")
    verdict = grader.trial(exercise, EACH_URL.replace("\n    ", "\n"), check="first", faults=[TrialFault("reset")])
    assert [attempt.outcome for attempt in verdict.history[0].attempts] == ["reset", "response"]


def test_each_fault_is_one_attempt_with_its_own_times(grade):
    checks = """
        STEPS = [
            dns_failure(after=5), slow_dns(reply(), seconds=7), slow_dns(refuse(), seconds=1), stall_handshake(),
            bad_certificate(), corrupt_record(after=1), reply(),
        ]
        @check(server=STEPS, calls=call(*[URL] * 7))
        def times(run):
            seen = [(a.outcome, a.ended - a.at) for a in run.attempts]
            assert seen == [
                ("unresolved", 5), ("response", 7), ("refused", 1), ("timeout", 2), ("untrusted", 0), ("corrupt", 1),
                ("response", 0),
            ], seen
            assert run.waits == [0] * 6 and [request.number for request in run.requests] == [2, 6, 7]
            rules.times_out(run, within=2)
    """
    assert "waiting for the TLS handshake" in tell(passes(grade(checks, EACH_URL)))[4].text


UPLOADERS = {
    "requests": "import requests\ndef solve(url, size): requests.post(url, data=b'x' * size, timeout=2)",
    "httpx": "import httpx\ndef solve(url, size): httpx.post(url, content=b'x' * size, timeout=2)",
    "httpx-async": """
        import httpx
        async def solve(url, size):
            async with httpx.AsyncClient(timeout=2) as client:
                await client.post(url, content=b'x' * size)
    """,
}


@pytest.mark.parametrize(
    ("library", "error"), [("requests", "ConnectionError"), ("httpx", "WriteTimeout"), ("httpx-async", "WriteTimeout")]
)
def test_only_a_long_request_is_held_up_by_a_server_that_does_not_read(grade, library, error):
    checks = f"""
        STEPS = [stall_upload(), stall_upload(reset_after=1), stall_upload()]
        @check(server=STEPS, calls=[call(URL, 200_000), call(URL, 200_000), call(URL, 10)])
        def uploads(run):
            seen = [(a.outcome, a.met.phase, a.ended - a.at) for a in run.attempts]
            assert seen == [("timeout", "upload", 2), ("reset", "upload", 1), ("timeout", "answer", 2)], seen
            errors = [made.error.types[0] for made in run.calls]
            assert errors[::2] == [{error!r}, "ReadTimeout"], errors
    """
    story = tell(passes(grade(checks, UPLOADERS[library])))
    assert any("only a part of its request sent" in line.text for line in story)


def test_only_a_shared_list_keeps_what_a_call_did_to_it(grade):
    checks = """
        @check(cases=[case(calls=[call(shared("abc")), call(list("abc"))] * 2)] * 2)
        def pops(run):
            assert run.results == ["c", "c", "b", "c"], run.results
    """
    passes(grade(checks, "def solve(items): return items.pop()"))


def test_a_retry_policy_generates_and_judges_cases_with_these_faults(grade):
    checks = """
        POLICY = RetryPolicy(attempts=3, statuses=[503])
        FAULTS = [dns_failure(), stall_handshake(), corrupt_record(), slow_dns(reply(503), seconds=20)]
        @check(cases=POLICY.on_every_attempt(FAULTS) + POLICY.cases([slow_dns(reply(404), seconds=1)], [reset()]))
        def retries(run):
            POLICY.judge(run)
    """
    code = """
        import requests, time
        def solve(url):
            for attempt in range(3):
                time.sleep(attempt)
                try:
                    response = requests.get(url, timeout=5)
                except requests.RequestException:
                    continue
                if response.status_code != 503:
                    return response.raise_for_status() or response.json()
            raise OSError
    """
    passes(grade(checks, code))


def test_a_check_sees_a_request_sent_in_spite_of_a_bad_certificate(grade):
    checks = """
        @check(server=bad_certificate(then=reply(body="stolen")), calls=call(URL, verify=False))
        def careless(run):
            assert run.result == ["stolen"] and len(run.attempts) == len(run.requests) == 1
    """
    passes(grade(checks, EACH_URL))


def test_only_an_asynchronous_deadline_ends_a_slow_lookup(script):
    code = """
        import asyncio, httpx
        async def main():
            async with httpx.AsyncClient(timeout=2) as client:
                for _ in range(2):
                    try:
                        await client.get("https://api.example.test")
                    except httpx.ConnectTimeout:
                        pass
        asyncio.run(main())
    """
    first, second = passes(script(code, server="[slow_dns(reply(), seconds=9), reply()]")).attempts
    assert (first.met.outcome, first.met.phase, first.end, second.status) == ("timeout", "lookup", 2, 200)


def test_a_stalled_handshake_without_a_timeout_is_named(script):
    verdict = script("import requests\nrequests.get('https://api.example.test')", server="stall_handshake()")
    assert "never answers the TLS handshake" in gist(verdict.checks[0])


def test_a_request_on_a_dropped_connection_never_reaches_the_server(grade):
    checks = """
        @check(server=[drop_idle(reply(body="1"), after=60), drop_idle(reply(body="2"), after=60), reply(body="3")])
        def idle(run):
            rules.returns(run, ["1", "2", "lost", "3"])
            assert [a.lost for a in run.attempts] == [False, False, True, False] and len(run.requests) == 3
    """
    code = """
        import requests, time
        def solve(url):
            seen, session = [], requests.Session()
            for wait in (59, 61, 0, 0):
                try:
                    seen.append(session.get(url).text)
                except requests.ConnectionError:
                    seen.append("lost")
                time.sleep(wait)
            return seen
    """
    passes(grade(checks, code))


def test_pieces_come_at_their_times(printed):
    code = """
        import requests, time
        start = time.monotonic()
        for piece in requests.get("https://api.example.test", stream=True).iter_content(None):
            print(piece, round(time.monotonic() - start, 3))
    """
    server = "pieces(reply(chunked=True, after=1), [(0, 'a'), (2.5, b'bc'), (60, 'd')])"
    assert printed(code, server=server) == ["b'a' 1.0", "b'bc' 3.5", "b'd' 61.0"]


@pytest.mark.parametrize(
    "wrong",
    """reply(body=['a']) | reply(body=None) | reply('ok') | reply(42) | reply(json=1, body='a') | reply(json={1})
    reply(after=-1) | reply(after='1') | reply(after=float('inf')) | reply(after=float('nan')) | reply(gzip='no')
    reply(headers=[('a', 'b')]) | reply(headers={1: 'b'}) | reply(headers={'a': None}) | reply(headers={'a': 'b\\nc'})
    redirect(None) | http_date('soon') | http_date(1e30) | http_date(1, 'iso') | cut(503) | cut(reply) | stall(reset())
    drip(reply(), every='1') | drip(reply(), every=1, size=0) | reset(after=None) | hang_up(after=[])
    pieces(reply(), []) | pieces(reply(), ['ab']) | pieces(reply(), [(2, 'a'), (1, 'b')])
    pieces(reply(body='a'), [(1, 'b')]) | drop_idle(reply(), how='fin') | drop_idle(cut(reply()))
    dns_failure(after='1') | slow_dns(3, seconds=1) | slow_dns(dns_failure(), seconds=1) | bad_certificate('old')
    bad_certificate(then=refuse()) | corrupt_record(after=-1) | pause('1') | pause(-1) | clock_jump(None) | method(1)
    function(print) | check(cases=[reply()]) | check(clients=2.5) | check(weight='2') | check(max_requests=None)
    check(marks={'a': 'b'}) | check(marks=[1]) | check(see=1) | check(hidden='no') | check(database=1)
    check(store={'a': 1}) | check()(print)""".replace("\n    ", " | ").split(" | "),
)
def test_a_wrong_argument_is_the_authors_error_on_its_line(make_exercise, wrong):
    with pytest.raises(AuthorError) as refusal:
        make_exercise(f"\n{wrong}")
    assert "checks.py:3: TypeError: " in explain_with_place(refusal.value.defect)


@pytest.mark.parametrize(
    ("server", "error"),
    [
        ("def server(request):\n    print\n    return refuse()", "checks.py:4: A function returned a step that acts"),
        ("def server(request):\n    return catalogue.NOT_CONNECTED[1]", "checks.py:2: A function returned a step"),
        ("def server(request):\n    reply()", "checks.py:2: The server returned None"),
        ("server = [reset]", "checks.py:3: server must be a step"),
        ("server = 'reply'", "checks.py:3: server must be a step"),
        ("server = {'a.example': []}", "checks.py:3: server must be a step"),
        ("server = {URL: reply()}", "checks.py:3: server has the key 'https://api.example.test'"),
        ("server = {'a.example:443': reply()}", "checks.py:3: server has the key"),
    ],
)
def test_a_wrong_server_is_the_authors_error(grade, server, error):
    verdict = grade(f"{server}\n@check(server=server)\ndef broken(run): ...", EACH_URL)
    assert error in explain_with_place(verdict.defect)
