"""Nothing of a hidden run reaches the learner but which rule broke."""

import json

import pytest

from graders.model.stored import decode_verdict
from graders.report.presentation import present

SECRET = "swordfish"
HIDDEN = f"@check(server=reply(json={SECRET!r}), calls=call(URL, {SECRET!r}), hidden=True)\ndef secret(run):\n    "
VISIBLE = "@check(calls=call(URL, 'open'))\ndef shown(run): ...\n"
CHECKS = [
    f"rules.returns(run, {SECRET!r}, 'It was {SECRET}.')",
    "assert False, f'For {run.calls[0].args} you gave {run.result}.'",
    "assert False, run.result or run.error",
    "rules.fail('It was ' + run.calls[0].args[1])",
    "rules.raises(run, 'Missing')",
]
ANSWERS = [
    "def solve(url, word): return word + '!'",
    "def solve(url, word): raise ValueError(word)",
    "def solve(url, word): raise type(word, (TypeError,), {})",
    "def solve(url, word): print(word); __import__(word)",
    "def solve(url, word):\n    if word != 'open': print(word); exit(word)",
]


def seen(verdict):
    return present(verdict.for_learner())


@pytest.mark.parametrize("body", CHECKS)
def test_neither_the_check_nor_the_answer_can_quote_the_run(grade, body):
    for answer in ANSWERS:
        verdict = grade(VISIBLE + HIDDEN + body, answer)
        shown = seen(verdict)
        assert verdict.status == "failed"
        assert SECRET not in json.dumps(shown)
        assert shown["checks"][1]["message"] and not {"line", "traceback"} & set(shown["checks"][1])


def test_the_next_import_cannot_quote_an_earlier_hidden_run(grade):
    checks = f"@check(cases=[case(calls=call({SECRET!r}))] * 2, hidden=True)\ndef secret(run): ..."
    for sabotage in ("raise ValueError(word)", "globals()[word] = solve; del solve"):
        code = f"import math\ndef solve(word): math.word = word\nif word := getattr(math, 'word', ''): {sabotage}"
        verdict = grade(checks, code)
        assert verdict.status == "failed" and SECRET not in json.dumps(seen(verdict))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("assert False, 'Handle any word.'", "Handle any word."),
        ("rules.fail('Handle any word.')", "Handle any word."),
        ("rules.returns(run, 1)", "Your code did not give the right result."),
    ],
)
def test_the_learner_is_told_which_rule_broke(grade, body, message):
    assert seen(grade(HIDDEN + body, ANSWERS[0]))["checks"][0]["message"] == message


@pytest.mark.parametrize(("code", "message"), [("def solve(", "Syntax error on line 1"), ("x = 1", "named solve")])
def test_a_file_that_does_not_load_is_explained_even_if_every_check_is_hidden(grade, code, message):
    assert message in seen(grade(HIDDEN + "...", code))["checks"][0]["message"]


def test_a_verdict_of_the_first_release_is_withheld_too():
    check = {"name": "secret", "passed": False, "message": SECRET, "hidden": True, "traceback": SECRET}
    verdict = decode_verdict(json.dumps({"status": "failed", "checks": [check], "history": [], "error": ""}))
    assert present(verdict)["checks"][0]["message"] == SECRET
    assert SECRET not in json.dumps(seen(verdict))
