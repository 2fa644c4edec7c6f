"""A signed-in lesson page against a bare Flask route on the same server, with few and with many submissions.

It is measured in each locale that the course has.

The bare route is a Flask app of its own, with none of the site's hooks. The three servers take turns.
"""

import socket
import statistics
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.grown_site import grown_site
from tests.fixtures.processes import Service
from tests.fixtures.server import LiveServer, post_form
from tests.fixtures.site import PASSWORD

ROUNDS, REQUESTS = 15, 100
TARGET = 8
BARE = """
import sys, flask
from course_app.platform.server import WebServer, listen
app = flask.Flask("bare")
app.get("/")(lambda: "Hello")
WebServer(app, listen("127.0.0.1", int(sys.argv[1]))).serve_until_signal()
"""


class BareServer(Service):
    def command(self):
        return [sys.executable, "-c", BARE, str(self.port)]


class Probe:
    """Repeats one request on a raw socket: an HTTP library would cost more than the bare route, and flatter us."""

    def __init__(self, server, path, cookie, locale="en"):
        self.server = server
        headers = f"Host: 127.0.0.1\r\nAccept-Encoding: gzip\r\nAccept-Language: {locale}\r\nCookie: retrylab={cookie}"
        self.request = f"GET {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode()
        self.seconds, self.cpu_seconds = [], []

    def measure(self):
        with socket.create_connection(("127.0.0.1", self.server.port)) as line, line.makefile("rb") as reply:
            cpu_before = self._cpu_used()
            for _ in range(REQUESTS):
                started = time.perf_counter()
                line.sendall(self.request)
                head = list(iter(reply.readline, b"\r\n"))
                assert b" 200 " in head[0], head
                self.body = reply.read(next(int(field[15:]) for field in head if field.startswith(b"Content-Length:")))
                self.seconds.append(time.perf_counter() - started)
            self.cpu_seconds.append((self._cpu_used() - cpu_before) / REQUESTS)

    def medians(self):
        return statistics.median(self.seconds), statistics.median(self.cpu_seconds)

    def _cpu_used(self):
        threads = Path(f"/proc/{self.server.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def longest_lesson(site, server):
    """A probe for each locale of the course."""
    with server.client() as client:
        post_form(client, "/sign-in", {"email": site.students[-1].email, "password": PASSWORD})
        paths = [f"/lessons/{lesson}" for lesson in site.course.lessons]
        path = max(paths, key=lambda path: len(client.get(path).content))
        assert "Sign out" in client.get(path).text
        return {locale: Probe(server, path, client.cookies["retrylab"], locale) for locale in site.course.locales}


def main():
    with ExitStack() as stack:
        sites = [stack.enter_context(grown_site(1, tries=0)), stack.enter_context(grown_site(10))]
        probes = {"bare Flask route": Probe(stack.enter_context(BareServer(sites[0].settings.data)), "/", "")}
        for site in sites:
            by_locale = longest_lesson(site, stack.enter_context(LiveServer(site.settings)))
            probes |= {f"{site.size}, {locale}": probe for locale, probe in by_locale.items()}
        for _ in range(ROUNDS):
            for probe in probes.values():
                probe.measure()

    bare_seconds, bare_cpu = probes["bare Flask route"].medians()
    print(f"The longest lesson, signed in and compressed. Target: at most {TARGET}x the bare route at either size.")
    print(f"{'':60}{'bytes':>7}{'ms':>7}{'ratio':>7}{'server CPU ms':>15}{'ratio':>7}")
    for name, probe in probes.items():
        seconds, cpu = probe.medians()
        waited = f"{seconds * 1000:7.2f}{seconds / bare_seconds:6.1f}x"
        print(f"{name:60}{len(probe.body):7}{waited}{cpu * 1000:15.2f}{cpu / bare_cpu:6.1f}x")


if __name__ == "__main__":
    main()
