"""Verdicts side by side with those of the last release: time on an idle machine, and CPU in all processes.

Usage: python -m benchmarks.release [EXERCISE...]. It needs the project's git history.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parent.parent
RELEASE = "cd482dc"
SLOWEST = ("resilient-fetch", "idempotent-payment", "recover-after-crash")
ROUNDS = 7
# Runs in each tree, with that tree's engine. For each folder that it reads, it prints a verdict's time and CPU.
TIMER = """
import os, sys, time
from pathlib import Path
from benchmarks.verdict import Grader, passing

def cpu(template):
    time.sleep(0.05)  # for the template to reap its child and to prepare the next
    ticks = Path(f"/proc/{template}/stat").read_text().rpartition(") ")[2].split()[11:15]
    return time.process_time() + sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

with Grader() as grader:
    for line in sys.stdin:
        grade, template = passing(grader, Path(line.strip())), grader._launcher.template.pid
        used, started, count = cpu(template), time.perf_counter(), 0
        while (elapsed := time.perf_counter() - started) < 0.4:  # The kernel counts CPU in steps of 10 ms.
            grade()
            count += 1
        print(1000 * elapsed / count, 1000 * (cpu(template) - used) / count, flush=True)
"""


def install_release(folder):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True).stdout
    subprocess.run(["tar", "-x"], cwd=folder, input=archive, check=True)
    uv = Path(sys.executable).with_name("uv")
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable], cwd=folder, check=True)
    python = folder / ".venv/bin/python"
    subprocess.run([uv, "pip", "install", "--quiet", "--python", python, "-r", folder / "requirements.txt"], check=True)
    return python


def start_timer(python, tree):
    return subprocess.Popen([python, "-c", TIMER], cwd=tree, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def measure(timer, folder):
    print(folder, file=timer.stdin, flush=True)
    return [float(figure) for figure in timer.stdout.readline().split()]


def compare(timers, folder, rounds):
    """The trees take turns, so that the machine's load falls on both."""
    turns = [[figure for timer in timers for figure in measure(timer, folder)] for _ in range(rounds)]
    old_time, old_cpu, time, cpu = medians = [median(each) for each in zip(*turns, strict=True)]
    print(
        f"{Path(folder).name:22}", *(f"{each:8.0f}" for each in medians), f"{time / old_time:7.2f}{cpu / old_cpu:7.2f}"
    )
    return medians


def main(names):
    with tempfile.TemporaryDirectory() as scratch:
        release = Path(scratch)
        with start_timer(install_release(release), release) as old, start_timer(sys.executable, ROOT) as new:
            print(f"{'ms':22} {RELEASE + ': time, CPU':>17} {'now: time, CPU':>17} {'ratios':>14}")
            compare((old, new), "benchmarks/twelve_cases", ROUNDS)
            names = names or sorted(folder.name for folder in (release / "exercises").iterdir())
            rows = [compare((old, new), f"exercises/{name}", ROUNDS if name in SLOWEST else 3) for name in names]
    old_time, old_cpu, time, cpu = map(sum, zip(*rows, strict=True))
    print(f"Together: {time / old_time:.2f} of the time and {cpu / old_cpu:.2f} of the CPU")
    print(f"Target for {', '.join(SLOWEST)}: 0.5 and 0.67")


if __name__ == "__main__":
    main(sys.argv[1:])
