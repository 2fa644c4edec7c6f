"""A course's helpers for its checks, and the modules that an exercise provides to learners."""

import pickle
import shutil
import sys

import pytest

from course_app.course.live import LiveCourse
from graders.authoring.exercise import load_exercise
from graders.authoring.scenarios import ScenarioFile
from graders.model.errors import AuthorError
from tests.course.writing import exercise, write

CHECKS = """
    from graders import call, check
    from tools import expected


    @check(calls=[call(3)])
    def doubles(run):
        assert run.result == expected(), "That is another number."
"""
SIX = "def expected():\n    return 6\n"
RIGHT = "def double(number):\n    return 2 * number\n"


def loaded(folder, files, checks=CHECKS):
    return load_exercise(write(folder, exercise(checks=checks) | files) / "exercises/double")


@pytest.mark.parametrize(
    "files",
    [
        {"tools.py": SIX},
        {"exercises/tools.py": SIX},
        {"exercises/double/tools.py": SIX, "tools.py": "raise SystemExit"},
        {"tools/__init__.py": "from ._six import *", "tools/_six.py": SIX},
        {"tools.py": "import lib.deep.six\nexpected = lib.deep.six.expected", "lib/deep/six.py": SIX},
        {"tools.py": "def expected():\n    from lib import six\n    return six.expected()", "lib/six.py": SIX},
        {"tools.py": f"import other\n{SIX}", "other.py": "import tools, json\njson.dumps", "json.py": "1 / 0"},
        {"tools.py": f"import dataclasses\n@dataclasses.dataclass\nclass A:\n    a: 'int'\n{SIX}"},
    ],
)
def test_checks_import_helpers_from_a_copy_in_memory(grader, tmp_path, files):
    handed_over = pickle.dumps(loaded(tmp_path / "course", files))
    shutil.rmtree(tmp_path / "course")
    assert grader.grade(pickle.loads(handed_over), RIGHT).status == "passed"


def test_no_two_courses_or_grades_share_a_helper(grader, tmp_path):
    counting = "seen = []\ndef expected():\n    seen.append(1)\n    return {} + len(seen)"
    one, other = (loaded(tmp_path / str(n), {"tools.py": counting.format(n)}) for n in (5, 7))
    assert [grader.grade(each, RIGHT).status for each in (one, other, one)] == ["passed", "failed", "passed"]
    assert "tools" not in sys.modules


def test_the_version_covers_the_modules_in_use_and_no_others(tmp_path):
    first = loaded(tmp_path, {"tools.py": "from six_tools import expected", "six_tools.py": SIX}).version
    assert loaded(tmp_path, {"unused.py": ""}).version == first
    changes = [{"six_tools.py": f"{SIX}#"}, {"exercises/double/provided/shop.py": ""}]
    assert len({first, *(loaded(tmp_path, files).version for files in changes)}) == 3


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("tools.py", "#\ndef broken(:", 2),
        ("tools.py", "#\n#\n1 / 0", 3),
        ("tools.py", "#\nfrom . import nothing", 2),
        ("exercises/double/provided/shop.py", "#\ndef broken(:", 2),
        ("exercises/double/provided/random.py", "", 1),
        ("exercises/double/provided/my-shop.py", "", 1),
    ],
)
def test_a_fault_in_a_module_is_the_authors_with_its_line(tmp_path, name, text, line):
    with pytest.raises(AuthorError) as raised:
        loaded(tmp_path, {"tools.py": SIX, name: text})
    assert (raised.value.defect.path, raised.value.defect.line) == (str(tmp_path / name), line)


def test_scenarios_import_helpers(grader, tmp_path):
    files = {
        "lessons/a.py": "from servers import busy",
        "servers.py": "from graders import *\nbusy = lambda _: reply(503)",
    }
    scenarios = ScenarioFile.read(write(tmp_path, files) / "lessons/a.py")
    code = "import requests\nprint(requests.get('https://api.example.test').status_code)"
    assert grader.snippet(code, scenarios=scenarios, scenario="busy").history[0].prints[0].text.strip() == "503"


def test_reloading_follows_a_helper_that_is_added_or_edited(tmp_path, monkeypatch):
    monkeypatch.setattr("course_app.course.live.POLL_SECONDS", 0)
    live = LiveCourse(write(tmp_path, exercise(checks=CHECKS)), reload=True)
    assert not live.current().exercises
    for source in (SIX, f"{SIX}# edited"):
        write(tmp_path, {"tools/__init__.py": source})
        assert live.current().exercises["double"].spec.helpers[0].source == source


def test_learners_import_fresh_provided_modules_and_no_helpers(grader, tmp_path):
    checks = """
        from graders import call, check
        from shop.money import CURRENCY
        import tools


        def judge(run):
            assert (run.result.amount, run.result.currency) == (6, CURRENCY), "That is another price."


        @check(calls=call(3))
        def first(run):
            judge(run)


        @check(calls=call(3))
        def second(run):
            judge(run)
    """
    files = {
        "tools.py": SIX,
        "exercises/double/provided/shop/__init__.py": "from .money import Price\nsold = []",
        "exercises/double/provided/shop/money.py": """
            from dataclasses import dataclass

            CURRENCY = "EUR"


            @dataclass
            class Price:
                amount: int
                currency: str = CURRENCY
        """,
    }
    spec = loaded(tmp_path, files, checks)
    code = "import shop\ndef double(n):\n    shop.sold.append(n)\n    return shop.Price(2 * sum(shop.sold))"
    assert grader.grade(spec, code).status == grader.trial(spec, code, check="first").status == "passed"
    assert grader.grade(spec, f"import tools\n{code}").checks[0].exception.kind == "module"
    assert grader.snippet("import shop").checks[0].exception.kind == "module"
