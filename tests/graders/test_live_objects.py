"""A `@check` passes functions and consumes generators, by the same means as a test file."""

from graders.report import checks, defects

CONSUMES = """
    from itertools import islice

    @check(server=lambda request: reply(json=request.number), calls=call(URL, lambda page: page * 10))
    def reads_pages_as_they_are_needed(run):
        assert run.result.is_a("generator") or run.result.is_a("async_generator"), "Yield each page."
        assert not run.requests, "Wait until a page is needed."
        assert list(islice(run.result, 2)) == [10, 20], "Convert each page."
        assert len(run.calls[0].requests) == 2 and run.waits == [3], "Wait between pages."
"""
PAGES = """
    import time, requests
    def solve(url, convert):
        while True:
            yield convert(requests.get(url, timeout=1).json())
            time.sleep(3)
"""


def test_a_check_passes_a_function_and_consumes_a_generator(grade):
    verdict = grade(CONSUMES, PAGES)
    assert verdict.status == "passed" and len(verdict.history[0].attempts) == 2
    assert grade(CONSUMES, PAGES.replace("def solve", "async def solve")).status == "passed"


def test_what_goes_wrong_inside_the_generator_is_the_learners_failure(grade):
    for wrong, message in [
        ("1 / 0", "raised ZeroDivisionError on line 6"),
        ("raise KeyboardInterrupt", "raised KeyboardInterrupt on line 6"),
        ("import threading; threading.Event().wait()", "waits for ever on line 6"),
        ("convert.__globals__", "AttributeError"),
    ]:
        verdict = grade(CONSUMES, PAGES.replace("time.sleep(3)", wrong))
        assert verdict.status == "failed" and message in checks.message(verdict.checks[0])


def test_a_check_calls_a_returned_function_and_its_callback_may_raise(grade):
    source = """
        tries = []
        def flaky(word):
            tries.append(word)
            if len(tries) < 3:
                raise ConnectionError
            return word.upper()

        @check(calls=call(flaky))
        def retries(run):
            assert run.result("a") == "A" and tries == ["a"] * 3 and run.elapsed > 0, "Retry."
    """
    code = "import tenacity\nsolve = tenacity.retry(wait=tenacity.wait_fixed(1))"
    assert grade(source, code).status == "passed"


def test_a_generator_of_a_run_that_is_over_is_the_authors_error(grade):
    verdict = grade("@check(clients=2)\ndef crowd(run): assert list(run.result)", "def solve(url): yield 1")
    assert "a run that is over" in defects.explain(verdict.defect)
