"""What was printed before a limit ended the run reaches the learner, and is the same on every machine."""

import pytest

from graders.wire import limits

COUNT = "import ctypes, os, sys, time\nfor n in range(6): print(n)\ntime.sleep(2)\nprint('last')\n"
ALL, FIRST = "0\n1\n2\n3\n4\n5\nlast\n", "0\n1\n2\n…\nlast\n"


@pytest.mark.parametrize(
    ("ending", "limit", "output"),
    [
        ("sys.exit(1)", "exit", ALL),
        ("os._exit(1)", "exit", ALL),
        ("print('x' * 10**6)", "output", ALL + "x" * 1000),
        ("while True: time.sleep(1e-3)", "waits", ALL),
        ("ctypes.string_at(0)", "exit", FIRST),
        ("bytearray(10**10)", "memory", FIRST),
        ("while True: print(sum(range(10**5)) * 0)", "cpu", FIRST + "0\n0\n0\n…\n"),
    ],
)
def test_output_outlives_the_limit(script, monkeypatch, ending, limit, output):
    monkeypatch.setattr(limits, "CPU_SECONDS", 0.5 if limit == "cpu" else limits.CPU_SECONDS)
    verdict = script(COUNT + ending)
    prints = verdict.history[0].prints
    assert verdict.checks[0].failure.limit == limit
    assert "".join(each.text for each in prints)[: len(ALL) + 1000] == output
    assert (prints[0].at, prints[-1].at) == (0, 2)
