from werkzeug.test import create_environ, run_wsgi_app

BAD = [
    "a..b",
    ".",
    ".a",
    "a" * 64,
    "",
    "[",
    "[:::]",
    "[1:2]",
    "a:0",
    "a:99999",
    "a:x",
    "a b",
    "a/b",
    "u@a",
    "\xff",
    "a,b",
]
GOOD = ["localhost", "Lab.Example.org.", "retry_lab:8000", "xn--e1afmkfd.test", "192.0.2.1:80", "[::1]:8000"]


def test_a_malformed_host_gets_400_on_every_kind_of_route(app):
    def statuses(host):
        environs = [create_environ(path) for path in ("/", "/account", "/nowhere", "/api/login", "/lessons//a")]
        return [int(run_wsgi_app(app, environ | {"HTTP_HOST": host})[1][:3]) for environ in environs]

    assert {host: statuses(host) for host in BAD} == {host: [400] * 5 for host in BAD}
    assert {host: statuses(host) for host in GOOD} == {host: [200, 302, 404, 401, 308] for host in GOOD}
