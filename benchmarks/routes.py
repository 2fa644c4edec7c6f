"""Every page and API route of a real server, at the usual size and at ten times that."""

import statistics
import uuid
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import replace

from benchmarks.grown_site import grown_site
from benchmarks.tour import tour
from tests.fixtures.server import LiveServer
from tests.fixtures.site import csrf_token
from tests.tutor.mock_model import MockModel

TOURS = 3


class Visitor:
    def __init__(self, http, routes, seconds):
        self.http, self.routes, self.seconds = http, routes, seconds

    def get(self, *paths, **options):
        return [self._request("GET", path, **options) for path in paths][-1]

    def post(self, path, timed=True, **form):
        tokens = {"csrf_token": csrf_token(self.http), "form_key": uuid.uuid4().hex}
        return self._request("POST", path, timed, data=form | tokens)

    def fill_in(self, path, **form):
        self.get(path)
        self.post(path, **form)

    def send(self, method, path, body, timed=True):
        headers = {"X-CSRFToken": csrf_token(self.http), "Idempotency-Key": uuid.uuid4().hex}
        return self._request(method, path, timed, json=body, headers=headers)

    def _request(self, method, path, timed=True, **options):
        reply = self.http.request(method, path, **options)
        assert not reply.is_error, f"{method} {path}: {reply.status_code} {reply.text}"
        if timed:
            endpoint, _ = self.routes.match(reply.url.path, method)
            self.seconds[f"{method} {endpoint}"].append(reply.elapsed.total_seconds())
        return reply


def measure(scale):
    """The site's size, the median milliseconds of each route, and the routes that the tour missed."""
    seconds = defaultdict(list)
    with grown_site(scale) as site, site.app.app_context(), ExitStack() as stack:
        size, routes = site.size, site.app.url_map
        settings = replace(site.settings, metrics_token="token", tutor_url=stack.enter_context(MockModel()).url)
        server = stack.enter_context(LiveServer(settings))

        def browser():
            return Visitor(stack.enter_context(server.client()), routes.bind("127.0.0.1"), seconds)

        for _ in range(TOURS):
            tour(site, browser)
            browser().get("/metrics", headers={"Authorization": "Bearer token"})
    known = {f"{verb} {rule.endpoint}" for rule in routes.iter_rules() for verb in rule.methods - {"HEAD", "OPTIONS"}}
    return size, {route: 1000 * statistics.median(times) for route, times in seconds.items()}, known - set(seconds)


def print_growth(sizes, usual, tenfold):
    print(f"Usual: {sizes[0]}. Tenfold: {sizes[1]}. A ratio above 10 needs a reason.")
    print(f"{'':46}{'usual ms':>10}{'tenfold ms':>12}{'ratio':>8}")
    for name in sorted(tenfold, key=tenfold.get, reverse=True):
        print(f"{name:46}{usual[name]:10.1f}{tenfold[name]:12.1f}{tenfold[name] / usual[name]:7.1f}x")


def main():
    sizes, milliseconds, missed = zip(measure(1), measure(10), strict=True)
    print_growth(sizes, *milliseconds)
    print("Not timed:", ", ".join(sorted(missed[0])))


if __name__ == "__main__":
    main()
