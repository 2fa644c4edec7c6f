import pytest

from graders.authoring.exercise import load_exercise

TESTS = """
    import pytest
    from graders import *
    from solution import Client, fetch

    def test_outlasts_a_restart(fake_network):
        fake_network.serve({"api.shop.example": [dns_failure(), silence(), reply(json={"stock": 3})]})
        assert Client("https://api.shop.example").stock() == {"stock": 3}
        assert len(fake_network.run.attempts) == 3
        rules.times_out(fake_network.run, within=10)

    def test_starts_afresh(fake_network):
        seen = []
        fake_network.serve(lambda request: seen.append(request.path) or reply(json=[1]))
        fake_network.call(lambda: Client(URL).stock())
        rules.returns(fake_network.run, [1])
        fake_network.serve(reply(404))
        with pytest.raises(OSError):
            fake_network.call(fetch, URL)
        rules.raises(fake_network.run, "HTTPError")
        assert (seen, [len(call.attempts) for call in fake_network.run.calls]) == (["/stock"], [1, 1])

    def test_breaks_no_rule(fake_network):
        assert fake_network.broken_rules(lambda: Client(URL).stock()) == ["retry_after"]

    def test_follows_the_policy(fake_network):
        policy = RetryPolicy(attempts=3, statuses=())
        fake_network.play(fetch, policy.in_turn(catalogue.UNANSWERED), policy.judge)
"""
CODE = """
    import random, time, requests

    def fetch(url):
        for attempt in range(3):
            try:
                response = requests.get(url, timeout=5)
                if response.status_code != 429 or attempt == 2:
                    response.raise_for_status()
                    return response.json()
            except (requests.ConnectionError, requests.Timeout):
                if attempt == 2:
                    raise
            time.sleep(random.random())

    class Client:
        def __init__(self, url):
            self.url = url

        def stock(self):
            return fetch(self.url + "/stock")
"""


def test_right_code_passes(failures):
    assert failures(TESTS, CODE) == {}


@pytest.mark.parametrize(("timeout", "said"), [("None", "waits for ever on line 7"), ("30", "30 s")])
def test_a_fault_of_the_code_fails_the_tests_that_meet_it(failures, timeout, said):
    found = failures(TESTS, CODE.replace("timeout=5", f"timeout={timeout}"), solution=CODE)
    assert said in found.pop("test_outlasts_a_restart")
    assert said in found.pop("test_follows_the_policy")
    assert list(found) == ["test_breaks_no_rule"] * (timeout == "None")


@pytest.mark.parametrize(("line", "kind"), [("serve([])", "bad_server"), ("allow('localhost')", "not_in_sandbox")])
def test_a_misuse_is_the_authors_fault(grader, write_suite, line, kind):
    exercise = load_exercise(write_suite(f"def test_it(fake_network): fake_network.{line}"))
    assert grader.grade(exercise, "").defect.kind == kind
