"""What a Go learner is told."""

import ast

import pytest

from graders.model.stored import decode_verdict, encode_verdict
from graders.report.checks import gist, title, traceback
from graders.report.go_wording import IN_GO
from graders.report.presentation import present
from graders.words.templates import placeholders

MUST_FAIL = """
@check(server=silence())
def first(run):
    rules.raises(run)
@check(hidden=True)
def second(run): ...
"""


@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        ("def solve(url):\n    pass", 1, "Line 1: expected 'package'"),
        ("package solution\nfunc Solve(url string) {\n\tprint(url\n}", 3, "Line 3: missing ','"),
        ("package solution\nfunc Solve(url string) {\n\tunused := 1\n}", 3, "Line 3: declared and not used: unused"),
        ("package solution\n//line other.go:70\nvar A int = ``\nvar A int", 3, "submission.go:3 other declaration"),
        ("package solution\nfunc Solve() {}\nfunc Solve() {}", 3, "Solve redeclared"),
        ("package solution\nvar main = 1", 2, "cannot declare main"),
        ("Here:\n```go\npackage solution\n```", 2, "three backticks"),
        (
            'package solution\nimport "github.com/cenkalti/backoff/v5"',
            2,
            "backoff/v5, imported on line 2, is not available here",
        ),
        (
            "package solution\nfunc solve(url string) {}\nfunc Slove() {}",
            None,
            "named Solve, which the checks call. It defines Slove.",
        ),
        ("package solution\nfunc Solve(url int) {}", None, "do not fit your func(int)"),
        ("package solution\nvar none []int\nvar first = none[0]", 3, "panicked on line 3"),
        ('package solution\nimport "net/http"\nvar _, _ = http.Get("http://a.test")', 3, "being initialised"),
    ],
)
def test_a_file_that_cannot_be_used_ends_the_submission(grader, make_go_exercise, source, line, message):
    first, *others = grader.grade(make_go_exercise(MUST_FAIL), source, language="go").checks
    assert message in gist(first)
    assert (title(first), first.line) == ("The file compiles as Go", line)
    assert [each.skipped for each in others] == [True, True]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('panic(errors.New("gave up"))', "Your code panicked on line 3: gave up"),
        ("var resp *http.Response; resp.Body.Close()", "panicked on line 3: runtime error: invalid memory address"),
        ('go func() { panic("aside") }(); time.Sleep(1)', "panicked on line 3: aside"),
        ("new(sync.Mutex).Unlock()", "panicked on line 3: sync: unlock of unlocked mutex"),
        ("helper(url)", "panicked on line 3: stack overflow"),
        ("<-make(chan int)", "waits for ever on line 3. Nothing that it waits for can still happen: look for a mutex"),
        ("http.Get(url)", "waits for ever on line 3. On attempt 1 the server took the request and stays silent"),
        ('log.Fatal("gave up")', "call neither os.Exit nor log.Fatal. It was on line 3."),
    ],
)
def test_a_panic_or_a_hang_is_no_error_and_shows_its_line(grade_go, body, message):
    code = f"func Solve(url string) error {{ helper(url); return io.EOF }}\nfunc helper(url string) {{\n{body}\n}}"
    first = grade_go(MUST_FAIL, code).checks[0]
    assert message in gist(first) and first.line == 3
    assert "panicked" not in message or ", line 3\n" in traceback(first)


def test_a_stored_verdict_speaks_of_errors_and_go_values(grade_go):
    checks = "@check(calls=call('a', None))\ndef first(run): rules.returns(run, {'ok': True})"
    verdict = grade_go(checks, 'func Solve(string, any) error {\n\treturn errors.New("no")\n}')
    shown = present(decode_verdict(encode_verdict(verdict)))
    assert (
        shown["checks"][0]["message"]
        == 'Your code returned an error on line 2: no\nIt should have returned {"ok": true}.'
    )
    assert [line["text"] for line in shown["history"][0]["story"][:2]] == [
        'Called Solve("a", nil)',
        "Failed with error: no",
    ]


def test_every_sentence_for_go_replaces_one_that_is_in_use(repository):
    paths = [path for path in (repository / "graders/report").rglob("*.py") if path.name != "go_wording.py"]
    in_use = {
        node.value for path in paths for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Constant)
    }
    assert set(IN_GO) - in_use == set()
    assert all(placeholders(python) == placeholders(go) for python, go in IN_GO.items())
