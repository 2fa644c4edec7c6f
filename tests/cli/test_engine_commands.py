import signal
import ssl
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

import httpx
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


def test_fake_server_gives_each_host_a_port_with_real_tls(tmp_path):
    (tmp_path / "starter.py").write_text("def solve(url): ...")
    hosts = "{'a.example': refuse(), 'b.example': [bad_certificate(), reply(204)]}"
    (tmp_path / "checks.py").write_text(f"from graders import *\n@check(server={hosts})\ndef hosts(run): ...")
    command = [*RETRYLAB, "fake-server", tmp_path, "hosts"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            _, _, url, authority = (server.stdout.readline().split()[-1] for _ in range(4))
            context = ssl.create_default_context(cafile=authority)
            with httpx.Client(verify=context, trust_env=False, base_url=url.replace("http", "https")) as client:
                with pytest.raises(httpx.ConnectError, match="certificate has expired"):
                    client.get("/")
                assert client.get("/").status_code == 204
            said = "".join(server.stdout.readline() for _ in range(3))
        finally:
            server.send_signal(signal.SIGTERM)
    assert "a.example  refusing connections" in said and "b.example  GET /: 204" in said
    assert not Path(authority).exists()


def test_fake_server_lists_the_checks_when_one_is_unknown():
    run = subprocess.run([*RETRYLAB, "fake-server", "resilient-fetch", "nonsense"], capture_output=True, text=True)
    assert run.returncode == 2
    assert "retries_network_faults" in run.stderr
