import json
import signal
import subprocess

from tests.fixtures.site import RETRYLAB, environment_for
from tests.report.small_course import CHECKS, HASTY, RIGHT


def test_each_save_is_graded_until_ctrl_c(settings, save, course_folder):
    file, checks = save("mine.py", HASTY), course_folder / "exercises" / "fetch" / "checks.py"
    command = ["timeout", "--foreground", "120", *RETRYLAB, "grade", "fetch", file, "--watch", "--json"]
    with subprocess.Popen(command, env=environment_for(settings), stdout=subprocess.PIPE, text=True) as watcher:
        statuses = (json.loads(line)["status"] for line in watcher.stdout)
        try:
            assert next(statuses) == "failed"
            save("mine.tmp", RIGHT).replace(file)  # as many editors save
            assert next(statuses) == "passed"
            checks.write_text("(")
            assert next(statuses) == "error"
            checks.write_text(CHECKS)
            assert "passed" in statuses
            file.write_text(HASTY)
            assert next(statuses) == "failed"
        finally:
            watcher.send_signal(signal.SIGINT)
    assert watcher.returncode in (0, 1)
