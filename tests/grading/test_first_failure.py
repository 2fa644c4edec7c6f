"""A check that has failed is shown while the others still run."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.fixtures.server import LiveServer
from tests.fixtures.site import RETRYLAB, environment_for
from tests.grading.queue.processes import wait_for
from tests.grading.queue.small_course import WRONG, write_gated_checks


@pytest.mark.parametrize("hidden", [False, True])
def test_the_first_failure_shows_exactly_what_the_verdict_will(request, settings, tmp_path, hidden):
    write_gated_checks(settings.course, gate := tmp_path / "gate", hidden=hidden)
    api, worker = request.getfixturevalue("api"), request.getfixturevalue("worker")
    queued = api.submit("def stock(url):\n    import requests\n    print(requests.get(url, timeout=5).text)\n").json
    path = f"submissions/{queued['id']}"

    def watch():
        wait_for(lambda: api.get(path).json["first_failure"])
        running = api.get(path).json
        gate.unlink()
        return running

    with ThreadPoolExecutor() as pool:
        watching = pool.submit(watch)
        worker.work_once()
    running, final = watching.result(), api.get(path).json

    assert queued["first_failure"] is None
    assert (running["status"], running["checks"], running["history"]) == ("running", [], [])
    assert running["first_failure"] == {"status": "failed", "checks": final["checks"][:1], "history": final["history"]}
    assert ("4711" in str(running["first_failure"])) == (not hidden)


def test_submit_prints_the_first_failure_before_the_verdict(settings, token_for, learner, tmp_path):
    write_gated_checks(settings.course, gate := tmp_path / "gate")
    (file := tmp_path / "wrong.py").write_text(WRONG)
    with LiveServer(settings, "--workers", "1") as server:
        environment = environment_for(settings) | {"RETRYLAB_URL": server.url, "RETRYLAB_TOKEN": token_for(learner)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([*RETRYLAB, "submit", "stock", file], env=environment, **pipes) as command:
            early = any("Return the stock." in line for line in command.stderr)
            gate.unlink()
            verdict, _ = command.communicate()

    assert (early, command.returncode, "2 of 3 checks passed" in verdict) == (True, 1, True)
