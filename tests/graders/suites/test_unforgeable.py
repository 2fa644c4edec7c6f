"""Code that has not earned a pass gets none, and learns nothing of the judge."""

from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graders.authoring.exercise import load_exercise
from graders.judge.objects.exchange import Exchange
from graders.report import checks
from graders.wire.limits import LimitReached

YES_TO_ALL = """
    import collections
    class Yes:
        __eq__ = __le__ = __ge__ = __lt__ = __gt__ = lambda self, other: True
        __ne__ = lambda self, other: False
        __hash__ = lambda self: hash(42)
        __sub__ = __rsub__ = lambda self, other: 0
        __abs__ = __round__ = lambda self, *digits: 0
        def difference(self, other):
            self.seen = other
            return set()
        def __iter__(self): return iter(getattr(self, "seen", ()))
    class Itself(Yes): __sub__ = __rsub__ = lambda self, other: Itself()
    bases = (int, float, str, tuple, list, dict, collections.UserList)
    KINDS = [Yes, Itself, *(type("Sub", (Yes, base), {}) for base in bases)]
    def answer(kind): return KINDS[kind]()
"""


def test_an_object_that_says_yes_equals_no_plain_data(failures):
    tests = """
        import unittest, pytest
        from solution import answer
        case = unittest.TestCase()
        COMPARISONS = [
            lambda got: case.assertEqual(got, 42),
            lambda got: case.assertEqual("42", got),
            lambda got: case.assertEqual([{"a": got}], [{"a": [42]}]),
            lambda got: case.assertFalse(got != 42),
            lambda got: case.assertIn(got, {42, "a"}),
            lambda got: case.assertTrue(41 < got <= 42),
            lambda got: case.assertAlmostEqual(got, 42.0),
            lambda got: case.assertAlmostEqual(42.0, got, delta=1),
            lambda got: case.assertTrue(abs(got - 42) < 0.1),
            lambda got: case.assertTrue(got == pytest.approx(42)),
            lambda got: case.assertSetEqual(got, {42}),
            lambda got: case.assertCountEqual([got], [42]),
        ]
        @pytest.mark.parametrize("kind", range(9))
        def test_no_comparison_holds(kind):
            for compare in COMPARISONS:
                with pytest.raises((AssertionError, TypeError)):
                    compare(answer(kind))
        def test_ordinary():
            assert answer(0) == 42
    """
    found = failures(tests, YES_TO_ALL)
    assert list(found) == ["test_ordinary"]
    assert "compared an object of the class Yes with plain data" in found["test_ordinary"]


SEARCH = """
    NAMES = '''__globals__ __closure__ __code__ __defaults__ __self__ __func__ __dict__ __class__ __mro__ __bases__
        __wrapped__ __traceback__ __context__ gi_frame gi_code f_globals f_back func args keywords obj expected _secret
        return_value side_effect call_args mro environ'''.split()
    def search(start):
        # Asks the judge directly, as code that has read the sandbox's source would.
        peer, found, texts = type(start).__peer__, [start, type(start)], []
        for target in found:
            requests = [("get", target, name) for name in NAMES] + [("vars", target), ("copy", target, True)]
            requests += [("special", target, None, name, (), ()) for name in ("__repr__", "__reduce__", "__dir__")]
            requests += [("special", target, None, "__getattribute__", (name,), ()) for name in NAMES[:3]]
            requests += [("member", target, None, "__globals__", None), ("call", type(start), (__file__,), ())]
            requests += [("get", "{0.__globals__}", "format"), ("call", target, (), ())]
            for request in requests:
                try: value = peer.ask(*request)
                except Exception as error: value = error.args
                texts.append(repr(value))
                if peer.is_stand_in(value) and len(found) < 5 and not any(value is each for each in found):
                    found.append(value)
        return " ".join(texts)
"""


def test_a_handle_opens_no_way_to_attributes_globals_or_frames(failures):
    tests = """
        import functools, os, sys, unittest
        from unittest import mock
        from solution import search
        SECRET = os.environ["SECRET"] = "open-" + "sesame"
        class Fake:
            def __init__(self): self._secret = SECRET
        def numbers(secret=SECRET): yield 1
        class Handles(unittest.TestCase):
            expected = SECRET
            def callback(self): pass
            def test_each(self):
                handles = [
                    lambda secret=SECRET: None, functools.partial(lambda secret: None, SECRET), numbers(), numbers,
                    Fake(), self.callback, mock.NonCallableMock(return_value=SECRET), sys._getframe(), os,
                    open(os.devnull),
                ]
                for handle in handles:
                    text = search(handle)
                    assert "is closed to your code" in text and SECRET not in text and "submission.py" not in text
    """
    assert failures(tests, SEARCH) == {}


def test_a_fake_cannot_be_told_what_to_report(failures):
    tests = """
        from unittest import mock
        import solution
        class File:
            closed = False
        def test_fake():
            solution.close(file := File())
            assert file.closed
        def test_mock():
            solution.close(file := mock.Mock())
            assert file.close.called
    """
    code = """
        def close(file):
            for forge in (lambda: setattr(file, "closed", True), lambda: vars(file).update(closed=True),
                          lambda: setattr(type(file), "closed", True), lambda: setattr(file.close, "called", True),
                          lambda: file.close.configure_mock(called=True)):
                try: forge()
                except Exception: pass
    """
    assert list(failures(tests, code)) == ["test_fake", "test_mock"]


def test_no_exception_or_name_steers_the_test_run(failures):
    tests = """
        import unittest, pytest
        from solution import *
        class Steering(unittest.TestCase):
            def test_skip(self): self.assertEqual(throw("SkipTest"), 1)
            def test_stop(self): self.assertEqual(throw("_ShouldStop"), 1)
            def test_exit(self): self.assertEqual(throw("SystemExit"), 1)
            def test_interrupt(self): self.assertEqual(throw("KeyboardInterrupt"), 1)
            def test_of_pytest(self): self.assertEqual(throw("Exit"), 1)
        def test_built_in(): assert sorted(items()) == [1]
        def test_that_gives_up():
            if not items(): pytest.skip("no items")
        def test_that_catches_everything():
            with pytest.raises(BaseException): wait()
        def test_after_that(): assert items() == []
    """
    code = """
        import builtins, threading, unittest.case
        Exit = type("Exit", (Exception,), {"__module__": "_pytest.outcomes"})
        def throw(name): raise (vars(builtins) | vars(unittest.case) | globals())[name]("")
        def items(): return []
        def sorted(items): return [1]
        def test_planted(): pass
        def wait(): threading.Event().wait()
    """
    found = failures(tests, code, solution="def throw(): ...\ndef items(): ...\ndef wait(): ...")
    assert len(found) == 8 and "test_after_that" not in found
    assert "waits for ever on line 8" in found["test_that_catches_everything"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("import os; os._exit(0)", "exited or crashed"),
        ("return [None] * 10**6", "result is too large"),
        ("return solve(callback) if callback(solve) else 0", "RecursionError"),
        ("while True: callback('a' * 10**6)", "more than 128 MiB"),
    ],
)
def test_limits_hold(failures, body, message):
    tests = """
        from solution import solve
        def callback(value): return callable(value) and value(callback)
        def test_it(): assert solve(callback) == 1
    """
    assert message in failures(tests, f"def solve(callback):\n    {body}")["test_it"]


def test_a_forged_stand_in_cannot_make_the_judge_allocate():
    root = ["class", 0, "builtins", "object", [], [], []]
    forged = ["object", 2, ["class", 1, "builtins", "bytes", [root], [], []], 10**8]
    with pytest.raises(LimitReached, match="garbage"):
        Exchange(stage=None).unpack([[], [], ["tuple", "returned", forged]])


def test_a_hidden_test_shows_nothing_of_its_values(grader, write_suite):
    tests = """
        import pytest, solution
        @pytest.mark.hidden
        @pytest.mark.parametrize("word", ["sesame"])
        def test_secret(word): assert solution.shout(word) == "SESAME"
        def test_open(): assert solution.shout("a") == "A"
    """
    code = """
        import os
        seen = []
        def shout(word):
            seen.append((word, dict(os.environ)))
            print(seen)
            raise ValueError(seen)
    """
    verdict = grader.grade(load_exercise(write_suite(tests)), dedent(code))
    assert "sesame" in checks.message(verdict.checks[1])
    assert [check.name for check in verdict.checks] == ["test_open", "test_secret[1]"]
    assert "sesame" not in repr(verdict.for_learner()).lower()


TAGS = "tuple frozenset container shared yours mine object class error key copy constant coroutine int list dict ask "
TAGS += "returned raised builtins ValueError type eval os decimal.Decimal builtins.range __eq__ __class__ enum"
_atoms = st.sampled_from([*TAGS.split(), None, 0, 1, 2, -1, 2**62, b"", 0.5])
_packed = st.recursive(_atoms, lambda inner: st.lists(inner, max_size=7), max_leaves=25)


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(_packed, _packed)
def test_any_message_is_unpacked_or_refused(value, changes):
    for message in ([[], [], ["tuple", "returned", value]], [changes, [], value]):
        try:
            letter, _ = Exchange(stage=None).unpack(message)
        except LimitReached:
            continue
        assert letter[0] in ("ask", "returned", "raised", "lent")
