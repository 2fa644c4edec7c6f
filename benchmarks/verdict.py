"""A verdict beside a whole pytest process on the same twelve cases, and a worker's memory over 5,000 grades."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from graders.authoring.exercise import load_exercise
from graders.grader import Grader

FOLDER = Path(__file__).parent / "twelve_cases"
EXERCISES = Path(__file__).parent.parent / "exercises"
ROUNDS, GRADES_A_ROUND, GRADES_FOR_MEMORY = 9, 20, 5000
# As lean as pytest gets: no plugins, no cache, no configuration.
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-c", os.devnull, "--noconftest", "peer.py"]
COLD_GRADE = [Path(sys.executable).with_name("retrylab"), "grade", ".", "solution.py"]


def timed(action):
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def command(arguments):
    # Without cached bytecode, pytest would take twice as long and flatter us.
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": ""}
    return timed(lambda: subprocess.run(arguments, cwd=FOLDER, env=environment, check=True, capture_output=True))


def passing(grader, folder, name="solution.py"):
    exercise, source = load_exercise(folder), (folder / name).read_text()

    def grade():
        assert grader.grade(exercise, source).status == "passed"

    return grade


def back_to_back(grade):
    return timed(lambda: [grade() for _ in range(GRADES_A_ROUND)]) / GRADES_A_ROUND


def after_a_rest(grade):
    time.sleep(0.1)
    return timed(grade)


def speed(grader):
    names = ("solution.py", "accepted/with_httpx.py", "accepted/with_asyncio.py")
    plain, with_httpx, with_asyncio = (passing(grader, FOLDER, name) for name in names)
    measures = {
        "pytest with responses": lambda: command(PYTEST),
        "requests, back to back": lambda: back_to_back(plain),
        "requests, after a rest": lambda: after_a_rest(plain),
        "httpx, back to back": lambda: back_to_back(with_httpx),
        "async httpx, back to back": lambda: back_to_back(with_asyncio),
        "cold `retrylab grade`": lambda: command(COLD_GRADE),
    }
    rounds = [[measure() for measure in measures.values()] for _ in range(ROUNDS)]
    peer, warm, rested, sync, asynchronous, cold = medians = [median(each) for each in zip(*rounds, strict=True)]
    ratios = [
        "",
        f"{peer / warm:.1f}x faster than pytest (target: 10, toward 15)",
        f"{peer / rested:.1f}x faster than pytest",
        f"{sync / warm:.2f}x requests (target: at most 2)",
        f"{asynchronous / warm:.2f}x requests (target: at most 2)",
        f"{cold / peer:.2f}x pytest (target: at most 1.5)",
    ]
    for name, milliseconds, ratio in zip(measures, medians, ratios, strict=True):
        print(f"{name:28}{milliseconds:7.1f} ms  {ratio}")


def course(grader):
    print("Each model solution, median of 3:")
    for folder in sorted(EXERCISES.iterdir()):
        grade = passing(grader, folder)
        print(f"  {folder.name:26}{median(timed(grade) for _ in range(3)):7.0f} ms")


def memory(grader):
    grade = passing(grader, FOLDER)
    for done in range(1, GRADES_FOR_MEMORY + 1):
        grade()
        if done in (100, GRADES_FOR_MEMORY // 2, GRADES_FOR_MEMORY):
            template = grader._launcher.template.pid
            pids = [os.getpid(), template, *Path(f"/proc/{template}/task/{template}/children").read_text().split()]
            sizes = [re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text()) for pid in pids]
            total = sum(int(size[1]) for size in sizes if size) / 1024
            print(f"After {done:5,} grades: {total:.0f} MB resident in judge, template and spare (target: under 150)")


if __name__ == "__main__":
    with Grader() as warm_grader:
        for part in sys.argv[1:] or ("speed", "course", "memory"):
            {"speed": speed, "course": course, "memory": memory}[part](warm_grader)
