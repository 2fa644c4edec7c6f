import signal
import subprocess
import urllib.error
import urllib.request

import pytest

from tests.fixtures.site import RETRYLAB


def test_doctor_tries_the_sandbox():
    run = subprocess.run([*RETRYLAB, "doctor"], capture_output=True, text=True)
    assert run.returncode == 0
    assert "ok      Files cannot be read" in run.stdout


def test_doctor_names_what_is_missing(tmp_path, monkeypatch):
    (tmp_path / "pyseccomp.py").write_text("raise RuntimeError('Unable to find libseccomp')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    run = subprocess.run([*RETRYLAB, "doctor"], capture_output=True, text=True)
    assert run.returncode == 1
    assert "libseccomp is not installed" in run.stdout


def test_fake_server_plays_a_check_on_a_real_port():
    command = [*RETRYLAB, "fake-server", "first-retry", "retries_a_503", "--case", "3"]
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            for _ in range(2):
                with pytest.raises(urllib.error.HTTPError, match="503"):
                    fetch(url)
            assert fetch(url).status == 200
            assert server.stdout.readline().endswith("GET /: 503\n")
        finally:
            server.send_signal(signal.SIGTERM)


def test_fake_server_lists_the_checks_when_one_is_unknown():
    run = subprocess.run([*RETRYLAB, "fake-server", "resilient-fetch", "nonsense"], capture_output=True, text=True)
    assert run.returncode == 2
    assert "retries_network_faults" in run.stderr
