"""Whole pytest processes on the twelve cases: with `fake_network`, with `responses`, and with a real server."""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

FOLDER = Path(__file__).parent / "twelve_cases"
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-c", os.devnull, "--noconftest"]
PLUGIN = ["-p", "retrylab"]
NO_TESTS = 5  # pytest's exit status


def run(*arguments, tests=12):
    """Milliseconds by the clock, and of CPU time."""
    settings = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": "", "TESTS": str(tests)}
    started, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([*PYTEST, *arguments], cwd=FOLDER, env=os.environ | settings, capture_output=True, text=True)
    assert done.returncode == (0 if tests else NO_TESTS), done.stdout
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    return 1000 * (time.perf_counter() - started), 1000 * cpu


def side_by_side(rounds, ours, theirs, tests):
    """The medians of each. The first round only fills the caches of bytecode."""
    results = [(*run(*PLUGIN, ours, tests=tests), *run(theirs, tests=tests)) for _ in range(rounds + 1)]
    return [median(each) for each in zip(*results[1:], strict=True)]


def against_responses(tests, rounds, target=""):
    ours, our_cpu, theirs, their_cpu = side_by_side(rounds, "with_fixture.py", "peer.py", tests)
    print(f"{tests} tests: {ours:.0f} ms, {ours / theirs:.2f}x the {theirs:.0f} ms with responses {target}")
    print(f"  CPU time: {our_cpu:.0f} ms, {our_cpu / their_cpu:.2f}x")


def twelve():
    against_responses(12, 9, "(target: at most 1.5)")


def five_hundred():
    against_responses(500, 3)


def real():
    ours, theirs = median(run(*PLUGIN, "with_fixture.py")[0] for _ in range(3)), run("with_real_server.py")[0]
    print(f"12 tests: {theirs / ours:.0f}x faster than the {theirs / 1000:.1f} s with a real server (target: 40)")


def start():
    ours, our_cpu, theirs, their_cpu = side_by_side(15, "starter.py", "starter.py", 0)
    print(f"The plugin adds {ours - theirs:.1f} ms to pytest's start of {theirs:.0f} ms (target: under 20)")
    print(f"  CPU time: {our_cpu - their_cpu:.1f} ms")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (twelve, real, five_hundred, start)}
    for name in sys.argv[1:] or parts:
        parts[name]()
