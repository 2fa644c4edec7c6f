"""The fault harness at full size: `python -m tests.grading.queue.full_run [--cluster] [--seed N]`."""

import argparse
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from course_app.platform.settings import Settings
from tests.fixtures.services import Postgres, Redis
from tests.grading.queue.harness import run_harness
from tests.grading.queue.small_course import write_course


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cluster", action="store_true", help="PostgreSQL, Redis, two servers and two workers")
    parser.add_argument("--submissions", type=int, default=2000)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = vars(parser.parse_args())

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = Settings(data=folder / "data", course=write_course(folder / "course"))
        if options.pop("cluster"):
            options |= {"postgres": stack.enter_context(Postgres()), "redis": stack.enter_context(Redis(folder))}
            settings = replace(settings, database_url=options["postgres"].url(), broker_url=options["redis"].url)
        outcome = run_harness(settings, **options)

    print(f"submissions        {options['submissions']}, of which {outcome.sent_twice} were sent twice")
    print(f"kills              {', '.join(f'{count} {victim}' for victim, count in outcome.kills.items())}")
    print(f"attempts retried   {outcome.retried_attempts}")
    print(f"problems           {len(outcome.problems)} (target 0)", *outcome.problems, sep="\n")
    raise SystemExit(bool(outcome.problems))


if __name__ == "__main__":
    main()
