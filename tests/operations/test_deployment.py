"""The deployment page's own nginx configuration, and several web processes on PostgreSQL and Redis."""

import json
import re
import ssl
import subprocess
from contextlib import ExitStack
from dataclasses import replace

import httpx
import pytest

from tests.classes import school
from tests.fixtures.processes import Service
from tests.fixtures.server import LiveServer, post_form
from tests.fixtures.services import Redis, find_program
from tests.fixtures.site import PASSWORD

course_folder = school.course_folder


class Nginx(Service):
    def __init__(self, folder, site, upstream_port):
        super().__init__(folder)
        self.url = f"https://127.0.0.1:{self.port}"
        key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem"
        request = f"req -x509 {key} -out fullchain.pem -subj /CN=lab -addext subjectAltName=IP:127.0.0.1"
        subprocess.run([find_program("openssl"), *request.split()], cwd=folder, check=True, capture_output=True)
        site = site.replace("listen 443", f"listen 127.0.0.1:{self.port}").replace(":8000", f":{upstream_port}")
        site = site.replace("/etc/ssl/retrylab", str(folder))
        spools = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        main = "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}"
        (folder / "nginx.conf").write_text(f"{main} http {{ {spools} {site} }}")

    def command(self):
        return [find_program("nginx"), "-p", self.folder, "-c", "nginx.conf"]

    def client_at(self, address):
        trust = ssl.create_default_context(cafile=self.folder / "fullchain.pem")
        transport = httpx.HTTPTransport(verify=trust, local_address=address)
        return httpx.Client(base_url=self.url, transport=transport, timeout=60)


def sign_in(client, user, password=PASSWORD, **options):
    return post_form(client, "/sign-in", {"email": user.email, "password": password}, **options)


def test_behind_nginx_cookies_are_secure_and_clients_are_told_apart(repository, settings, tmp_path, learner):
    site = re.search(r"```nginx\n(.*?)```", (repository / "docs/deployment.md").read_text(), re.DOTALL)[1]
    with (
        LiveServer(replace(settings, proxies=1), "--workers", "1") as server,
        Nginx(tmp_path, site, server.port) as nginx,
        nginx.client_at("127.0.0.2") as guesser,
        nginx.client_at("127.0.0.3") as owner,
    ):
        for host in range(11):
            refused = sign_in(guesser, learner, "a guess", headers={"X-Forwarded-For": f"192.0.2.{host}"})
        assert refused.status_code == 429
        welcome = sign_in(owner, learner)
        assert "Secure" in welcome.headers["Set-Cookie"]
        assert welcome.headers["Strict-Transport-Security"]
        token_page = post_form(owner, "/account/tokens", {"label": "Laptop"})
        assert f"RETRYLAB_URL={nginx.url}" in token_page.text
        assert token_page.headers["Content-Encoding"] == "gzip"
    entries = [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]
    assert {entry["address"] for entry in entries if entry["event"] == "request"} == {"127.0.0.2", "127.0.0.3"}


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_logins_and_limits_hold_across_web_processes_and_outlast_redis(settings, tmp_path, learner, instructor):
    with ExitStack() as stack:
        broker = stack.enter_context(Redis(tmp_path))
        servers = [stack.enter_context(LiveServer(replace(settings, broker_url=broker.url))) for _ in range(2)]
        one, other = (stack.enter_context(server.client()) for server in servers)

        sign_in(one, learner)
        other.cookies = one.cookies
        assert other.get("/api/login").json()["user"] == learner.id
        post_form(other, "/sign-out", {})
        assert one.get("/api/login").status_code == 401

        guesses = [sign_in(client, learner, "a guess").status_code for client in [one, other] * 6]
        assert guesses == [422] * 10 + [429] * 2

        broker.stop()
        assert sign_in(one, instructor).status_code == 302
        assert [sign_in(other, instructor, "a guess").status_code for _ in range(11)][-1] == 429
