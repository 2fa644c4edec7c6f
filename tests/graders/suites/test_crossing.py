"""Right code passes the tests that it would pass in one process."""


def test_values_cross_as_copies(failures):
    tests = """
        import collections, datetime as dt, decimal, fractions, pathlib, uuid, zoneinfo
        import pytest
        from solution import describe, same

        VALUES = [
            None, True, -2**70, 0.1, 1j, "é", b"\\xff", bytearray(b"a"), (1, [2]), {1: {2}}, frozenset([(1,)]),
            range(3), decimal.Decimal("1.10"), fractions.Fraction(1, 3), uuid.UUID(int=5), pathlib.Path("a/b"),
            dt.date(2020, 1, 2), dt.time(3, 4), dt.timedelta(-1, 2, 3), dt.datetime(2020, 1, 2, tzinfo=dt.UTC),
            dt.datetime(2020, 10, 25, 2, 30, fold=1, tzinfo=zoneinfo.ZoneInfo("Europe/Berlin")), ..., int,
            collections.Counter("aab"), collections.OrderedDict(b=1, a=2), collections.deque([1], 2),
            collections.defaultdict(list, a=[1]),
        ]

        def test_each():
            for value in VALUES:
                assert describe(value) == repr(value)
                assert same(value) == value and type(same(value)) is type(value)
    """
    assert failures(tests, "describe = repr\ndef same(value): return value") == {}


def test_lists_and_dicts_stay_in_step(failures):
    tests = """
        from solution import Log, sort

        def test_in_place():
            rows = {"a": [3, 1]}
            assert sort(rows["a"]) is rows["a"] and rows == {"a": [1, 3]}

        def test_kept_by_the_code():
            log = Log(lines := [])
            log.write("a")
            log.lines.append("b")
            log.write("c")
            assert lines == ["a", "b", "c"]

        def test_holding_itself():
            (ring := []).append(ring)
            assert Log(ring).lines[0] is ring

        def test_long():
            assert sort([0.5, *range(200_000, 0, -1)]) == [0.5, *range(1, 200_001)]

        def test_argument_is_left_alone():
            sort(given := [2, 1])
            assert given == [2, 1]
    """
    code = """
        def sort(items):
            items.sort()
            return items
        class Log:
            def __init__(self, lines): self.lines = lines
            def write(self, line): self.lines.append(line)
    """
    assert list(failures(tests, code)) == ["test_argument_is_left_alone"]


def test_objects_and_classes_have_stand_ins(failures):
    tests = """
        import abc, collections.abc, copy, dataclasses, enum, inspect, json
        import pytest
        from solution import *

        def test_operators():
            assert 1 + Money(2) * 2 - 1 == Money(4) != Money(5) and sorted([Money(2), Money(1)])[0] == Money(1)
            assert {Money(1): "a"}[Money(1)] == "a" and wallet() == {Money(1), Money(2)} and f"{Money(1)}" == "$1"

        def test_dataclass():
            assert dataclasses.asdict(Money(3)) == vars(Money(3)) == {"cents": 3}
            assert copy.deepcopy(Money(3)) == Money(3)
            with pytest.raises(dataclasses.FrozenInstanceError):
                Money(1).cents = 2

        def test_enums_and_named_tuples():
            assert Suit(1) is Suit["RED"] is Suit.RED and [suit.name for suit in Suit] == ["RED", "BLACK"]
            assert Level.HIGH == 2 and Level.HIGH.name == "HIGH" and isinstance(Level.HIGH, int)
            assert Point(1, 2) == (1, 2) and Point(1, 2).y == 2 and json.dumps(Point(1, 2)) == "[1, 2]"

        def test_subclasses_of_containers():
            assert Bag(a=1) == {"a": 1} and isinstance(Bag(), dict) and Bag(a=1).keys() == {"a"}

        def test_only_what_the_class_can_do():
            assert not callable(Money(1)) and not isinstance(Money(1), collections.abc.Iterable) and LIMIT == 3

        def test_what_kind_of_thing():
            assert isinstance(Suit.RED, enum.Enum) and not issubclass(Money, enum.Enum) and issubclass(Shape, abc.ABC)
            assert inspect.isgeneratorfunction(count) and inspect.isgenerator(count(1))
            assert list(inspect.signature(count).parameters) == ["start", "step"]

        def test_large_values():
            assert next(count(10**5000)) == 10**5000
            assert next(count(dict.fromkeys(range(20_000)))).popitem()[0] == 19_999

        @pytest.mark.parametrize("suit", list(Suit))
        def test_parameters_from_the_code(suit):
            assert isinstance(suit, Suit)

        def test_a_subclass_in_the_test():
            class Square(Shape):
                def __init__(self, side):
                    super().__init__("square")
                    self.side = side
                @property
                def area(self): return self.side ** 2
                def describe(self): return super().describe() + "!"
            assert Square(2).describe() == "square of 4!" and isinstance(Square(1), Shape)
            with pytest.raises(TypeError, match="abstract"):
                Shape("blob")
    """
    code = """
        import abc, dataclasses, enum, typing
        LIMIT = 3
        @dataclasses.dataclass(frozen=True, order=True)
        class Money:
            cents: int
            def __mul__(self, n): return Money(self.cents * n)
            def __radd__(self, n): return Money(self.cents + n)
            def __sub__(self, n): return Money(self.cents - n)
            def __str__(self): return f"${self.cents}"
        def count(start, step=1): yield start
        def wallet(): return {Money(1), Money(2)}
        class Suit(enum.Enum): RED, BLACK = 1, 2
        class Level(enum.IntEnum): HIGH = 2
        class Point(typing.NamedTuple): x: int; y: int
        class Bag(dict): pass
        class Shape(abc.ABC):
            def __init__(self, name): self.name = name
            @abc.abstractmethod
            def area(self): ...
            def describe(self): return f"{self.name} of {self.area}"
    """
    assert failures(tests, code) == {}


def test_exceptions_keep_their_class_and_fields(failures):
    tests = """
        import json, pytest, solution

        def test_own():
            with pytest.raises(solution.Full, match="^full at 3$") as caught:
                solution.call(solution.overflow)
            assert isinstance(caught.value, BufferError) and caught.value.size == 3 and caught.value.args == (3,)
            assert type(caught.value.__cause__) is KeyError

        def test_of_a_library():
            with pytest.raises(json.JSONDecodeError) as caught:
                solution.parse("{")
            assert caught.value.pos == 1

        def test_exit():
            with pytest.raises(SystemExit) as caught:
                solution.leave()
            assert caught.value.code == 2

        def test_from_a_callback():
            class Own(OSError): pass
            error = Own(5, "broken")
            def fail(): raise error
            assert solution.errno_of(fail) == 5
            with pytest.raises(Own) as caught:
                solution.call(fail)
            assert caught.value is error
    """
    code = """
        import json, sys
        class Full(BufferError):
            size = property(lambda self: self.args[0])
            def __str__(self): return f"full at {self.size}"
        def overflow(): raise Full(3) from KeyError()
        def call(action): return action()
        def parse(text): return json.loads(text)
        def leave(): sys.exit(2)
        def errno_of(action):
            try: action()
            except OSError as error: return error.errno
    """
    assert failures(tests, code) == {}


def test_callbacks_generators_and_context_managers(failures):
    tests = """
        import asyncio, dataclasses, io, itertools, time, unittest
        from solution import *

        def test_decorator():
            @twice
            def double(n): "Doubles."; return 2 * n
            assert double(1) == 4 and (double.__name__, double.__doc__) == ("double", "Doubles.")

        def test_endless_generators_both_ways():
            assert list(itertools.islice(squares(n for n in itertools.count()), 3)) == [0, 1, 4]

        def test_context_manager():
            with ignoring(KeyError, events := []):
                raise KeyError
            assert events == ["entered", "left"]

        def test_the_tests_own_objects():
            @dataclasses.dataclass
            class Item: price: int
            assert total([Item(1), item := Item(2)], out := io.StringIO()) == 3
            assert out.getvalue() == "1\\n2\\n" and item.price == 0

        def test_from_threads_and_under_a_lock():
            assert in_threads(lambda n: locked(lambda: locked(lambda: n))) == [0, 1, 2]

        def test_callbacks_overlap():
            began = time.time()
            in_threads(lambda n: time.sleep(5))
            assert time.time() - began == 5

        async def test_coroutines():
            async def source():
                await asyncio.sleep(60)
                return 1
            assert await later(source) == 2 and [n async for n in ticks()] == [0, 1]

        class Asynchronous(unittest.IsolatedAsyncioTestCase):
            async def test_with_a_mock(self):
                from unittest.mock import AsyncMock
                self.assertEqual(await later(AsyncMock(return_value=4)), 5)
    """
    code = """
        import asyncio, concurrent.futures, contextlib, functools, threading
        def twice(function):
            return functools.wraps(function)(lambda n: function(function(n)))
        def squares(numbers): return (n * n for n in numbers)
        @contextlib.contextmanager
        def ignoring(kind, events):
            events.append("entered")
            with contextlib.suppress(kind): yield
            events.append("left")
        def total(items, out):
            prices = [item.price for item in items]
            for item in items:
                print(item.price, file=out)
                item.price = 0
            return sum(prices)
        lock = threading.RLock()
        def locked(action):
            with lock: return action()
        def in_threads(action): return list(concurrent.futures.ThreadPoolExecutor(3).map(action, range(3)))
        async def later(source):
            await asyncio.sleep(3600)
            return await source() + 1
        async def ticks():
            for n in range(2): yield n
    """
    assert failures(tests, code) == {}


def test_patches_time_chance_and_output_are_shared(failures):
    tests = """
        import datetime, io, logging, random, time
        from unittest import mock
        import pytest, solution

        @mock.patch("solution.open", mock.mock_open(read_data="a\\nb\\n"))
        def test_a_built_in_of_the_module():
            assert solution.lines("f") == ["a\\n", "b\\n"]

        def test_a_library():
            with mock.patch("requests.get") as get, mock.patch("time.sleep") as sleep:
                get.return_value.json.return_value = {"n": 1}
                assert solution.fetch() == {"n": 1}
            get.assert_called_once_with("https://api.example.test", timeout=1)
            assert sleep.mock_calls == [mock.call(5)]

        def test_patches_end_and_time_is_simulated():
            began = time.monotonic(), solution.now()
            time.sleep(100)
            assert solution.fetch(status=True) == 404
            assert (time.monotonic() - began[0], solution.now() - began[1]) == pytest.approx((105, 105))

        def test_time_goes_on_in_the_next_test():
            assert solution.now() == time.time() == pytest.approx(solution.IMPORTED + 105, abs=0.1)

        def test_today():
            assert datetime.datetime.now().timestamp() == pytest.approx(solution.now(), abs=0.1)

        def test_monkeypatch(monkeypatch):
            monkeypatch.setattr(solution, "GREETING", "Hi")
            monkeypatch.setattr("sys.stdin", io.StringIO("Ada\\n"))
            monkeypatch.setenv("MARK", "!")
            assert solution.greet() == "Hi Ada!"

        def test_a_method_and_the_end_of_monkeypatch():
            with mock.patch.object(solution.Die, "roll", return_value=7), mock.patch("builtins.input", lambda: "Bo"):
                assert solution.Die().roll() == 7 and solution.greet() == "Hello Bo"
            random.seed(4)
            assert solution.Die().roll() == random.Random(4).random()

        def test_output_logs_and_warnings(capsys, caplog):
            with caplog.at_level(logging.INFO), pytest.warns(DeprecationWarning, match="old"):
                solution.speak()
            assert capsys.readouterr() == ("out\\n", "err\\n")
            assert caplog.record_tuples == [("solution", logging.INFO, "1 item")]
    """
    code = """
        import logging, os, random, sys, time, warnings, requests
        GREETING, IMPORTED, now = "Hello", time.time(), time.time
        def lines(name):
            with open(name) as file: return list(file)
        def fetch(status=False):
            time.sleep(5)
            response = requests.get("https://api.example.test", timeout=1)
            return response.status_code if status else response.json()
        def greet(): return f"{GREETING} {input()}{os.environ.get('MARK', '')}"
        class Die:
            def roll(self): return random.random()
        def speak():
            print("out"); print("err", file=sys.stderr)
            logging.getLogger(__name__).info("%d item", 1); logging.debug("unseen")
            warnings.warn("old", DeprecationWarning)
    """
    assert failures(tests, code) == {}


def test_helpers_data_and_provided_modules(failures):
    tests = """
        from pathlib import Path
        from course_words import WORD
        from fakes import Door
        from shapes import Point
        import doors

        def test_all(door):
            doors.pass_through(door)
            assert door.events == ["opened", "closed"] and isinstance(door, Door)
            assert doors.origin() == Point(0, 0)
            assert (Path(__file__).parent / "data/word.txt").read_text() == Path("data/word.txt").read_text() == WORD
    """
    files = {
        "task.md": "---\nmodule: doors\n---\n# Doors",
        "conftest.py": "import pytest, fakes\n@pytest.fixture\ndef door(): return fakes.Door()",
        "fakes.py": """
            class Door:
                def __enter__(self): self.events = ["opened"]
                def __exit__(self, *error): self.events.append("closed")
        """,
        "provided/shapes.py": "import dataclasses\n@dataclasses.dataclass\nclass Point: x: int; y: int",
        "data/word.txt": "retry",
        "../../course_words.py": "WORD = 'retry'",
    }
    code = "import shapes\ndef origin(): return shapes.Point(0, 0)\ndef pass_through(door):\n    with door: pass"
    assert failures(tests, code, files) == {}


def test_files_of_the_code_and_of_the_test_fit_together(failures):
    tests = """
        import io
        from solution import Lines, close_with, text

        def test_fills_a_buffer():
            assert list(Lines(io.BytesIO(b"a\\nb\\n"))) == [b"a\\n", b"b\\n"]

        def test_is_a_file():
            assert isinstance(Lines(io.BytesIO()), io.BufferedIOBase) and not isinstance(text(), io.RawIOBase)
            assert isinstance(text(), io.StringIO)

        def test_wrapper_delegates_a_special_method():
            class Wrapper:
                def __getattr__(self, name): return getattr(file, name)
            file = io.BytesIO()
            close_with(Wrapper())
            assert file.closed
    """
    code = """
        import io
        class Lines(io.BufferedReader): pass
        def text(): return io.StringIO()
        def close_with(file): file.__exit__(None, None, None)
    """
    assert failures(tests, code) == {}


def test_descriptors_work_in_both_directions(failures):
    tests = """
        from unittest.mock import PropertyMock, patch
        import pytest
        from solution import Box, Constant

        def test_of_the_test():
            with patch.object(Box, "size", new_callable=PropertyMock, return_value=7):
                assert Box().size == 7
            assert Box().size == 1

        def test_of_the_code():
            class Owner:
                answer = Constant()
            assert Owner().answer == "answer"
            with pytest.raises(AttributeError, match="constant"):
                Owner().answer = 1
    """
    code = """
        class Box:
            size = property(lambda self: 1)
        class Constant:
            def __set_name__(self, owner, name): self.name = name
            def __get__(self, instance, owner): return self.name
            def __set__(self, instance, value): raise AttributeError("constant")
    """
    assert failures(tests, code) == {}


def test_deep_and_long_values_cross(failures):
    tests = """
        import sys
        from solution import count, depth, nest, words

        def test_deep():
            assert depth(nest(140) + []) == 140 and repr(nest(140)) == "[" * 141 + "]" * 141

        def test_long():
            assert words(120_000) == {n: str(n) for n in range(120_000)}

        def test_recursion_limit():
            sys.setrecursionlimit(5000)
            assert count(3000) == 3000
    """
    code = """
        def nest(n): return [nest(n - 1)] if n else []
        def depth(items): return 1 + depth(items[0]) if items else 0
        def words(n): return {each: str(each) for each in range(n)}
        def count(n): return n and 1 + count(n - 1)
    """
    assert failures(tests, code) == {}
