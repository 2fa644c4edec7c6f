"""How `retrylab grade` on a folder of 200 files scales from one core to two."""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from course_app.platform.settings import BUNDLED_COURSE
from tests.fixtures.site import RETRYLAB

# The rounds of each. A small exercise scales worse, as one job already prepares its next sandbox on the other core.
EXERCISES = {"first-retry": 3, "resilient-fetch": 1}
FILES = 200
TARGET = 1.7


def seconds_to_grade(exercise, folder, jobs, cores):
    command = [*RETRYLAB, "grade", exercise, folder, "--jobs", str(jobs)]
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, preexec_fn=lambda: os.sched_setaffinity(0, cores))
    return time.perf_counter() - started


def main():
    cores = sorted(os.sched_getaffinity(0))[:2]
    print(f"{FILES} files on {len(cores)} cores, which one job may use too. Target: at least {TARGET}x.")
    for name, rounds in EXERCISES.items():
        exercise = BUNDLED_COURSE / "exercises" / name
        with tempfile.TemporaryDirectory() as folder:
            for number in range(FILES):
                Path(folder, f"{number}.py").write_text(f"{(exercise / 'solution.py').read_text()}# student {number}\n")
            times = [[seconds_to_grade(exercise, folder, jobs, cores) for jobs in (1, 2)] for _ in range(rounds)]
        one, two = map(median, zip(*times, strict=True))
        print(f"{name:18}--jobs 1: {one:5.1f} s   --jobs 2: {two:5.1f} s   {one / two:.2f}x")


if __name__ == "__main__":
    main()
