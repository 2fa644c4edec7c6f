"""Lookups, TLS, idle connections and hosts end the same way in the simulation as on real sockets with real TLS."""

import socket
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

import graders
from graders.authoring.exercise import load_exercise
from graders.judge.live import LOOPBACK, LiveServer

FAULTS = [
    "reply(body='hello')",
    "dns_failure()",
    "slow_dns(reply(body='late'), seconds=0.1)",
    "stall_handshake()",
    "bad_certificate('expired')",
    "bad_certificate('self_signed')",
    "bad_certificate('wrong_host')",
    "corrupt_record()",
    "hang_up()",
    "drop_idle(reply(body='a'), how='close')",
    "drop_idle(reply(body='a'), how='reset')",
    "drop_idle(reply(body='a'), how='silence')",
    "drop_idle(reply(body='a'), after=30)",
    "pieces(reply(), [(0, 'a'), (0.05, 'b'), (0.1, 'c')])",
    "cut(pieces(reply(chunked=True), [(0, 'a'), (0.05, 'b')]))",
    "cut(pieces(reply(), [(0, 'a')]))",
]
# Each defines get(), which keeps its connection where it can. Some are asynchronous.
CLIENTS = {
    "requests": """import requests
session = requests.Session()
session.trust_env = False
def get(): return session.get(url, timeout=timeout, verify=trusted and (authority or True)).text
close = session.close""",
    "httpx": """import httpx
client = httpx.Client(timeout=timeout, verify=context, trust_env=False)
def get(): return client.get(url).text
close = client.close""",
    "httpx-async": """import httpx
client = httpx.AsyncClient(timeout=timeout, verify=context, trust_env=False)
async def get(): return (await client.get(url)).text
close = client.aclose""",
    "aiohttp": """import aiohttp
session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=timeout))
async def get(): return await (await session.get(url, ssl=context)).text()
close = session.close""",
    "http.client": """import http.client
line = http.client.HTTPConnection(url.split("/")[2], timeout=timeout)
if url.startswith("https"):
    line = http.client.HTTPSConnection(line.host, line.port, timeout=timeout, context=context)
def get(): return line.request("GET", "/") or line.getresponse().read()
close = line.close""",
}
HARNESS = """
import asyncio, inspect, ssl
url, authority, trusted, timeout, calls = {settings!r}
context = ssl.create_default_context(cafile=authority) if trusted else ssl._create_unverified_context()

def kind(error):
    chain = [error]
    while cause := chain[-1].__cause__ or chain[-1].__context__:
        chain.append(cause)
    # The reason that OpenSSL gives for a corrupt record depends on its version, so only the class is compared.
    of_tls = [type(each).__name__ for each in chain if getattr(each, "library", None) == "SSL"]
    return type(error).__name__, of_tls[:1], [each.verify_code for each in chain if hasattr(each, "verify_code")]

async def main():
    exec({client!r}, scope := dict(globals()))
    seen = []
    for number in range(calls):
        await asyncio.sleep(0.2 * number)
        try:
            seen.append(await value if inspect.isawaitable(value := scope["get"]()) else value)
        except Exception as error:
            seen.append(kind(error))
    if inspect.isawaitable(closing := scope["close"]()):
        await closing
    return repr(seen)
outcome = asyncio.run(main())
"""


@contextmanager
def live(scenario):
    server = LiveServer(eval(scenario, vars(graders).copy()), Path(__file__))
    thread = threading.Thread(target=server.serve)
    thread.start()
    try:
        with server.certificates.authority.cert_pem.tempfile() as authority:
            yield server, authority
    finally:
        server.stopping = True
        thread.join()


@pytest.fixture
def compare(grader, make_exercise, monkeypatch):
    """The C library resolves only numeric addresses here, so its errors are real and no name server is asked."""
    real, addresses = socket.getaddrinfo, {}

    def resolve(host, port, family=0, type=0, proto=0, flags=0):
        name = host.decode() if isinstance(host, bytes) else host
        return real(addresses.get(name, name), port, family, type, proto, flags | socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)

    def run(scenario, client, host="api.example.test", scheme="https", trusted=True):
        # A short timeout only where it must expire, so that a busy machine cannot set one off.
        timeout = 1.5 if "silence" in scenario else 0.3 if "stall" in scenario else 20
        calls = 2 if "idle" in scenario else 1
        with live(scenario) as (server, authority):
            ports = {port.host: port.number for port in server.ports}
            if "dns_failure" not in scenario and (host in ports or "*" in ports):
                addresses[host] = LOOPBACK
            url = f"{scheme}://{host}:{ports.get(host, server.port)}/"
            settings = url, authority, trusted, timeout, calls
            exec(HARNESS.format(settings=settings, client=CLIENTS[client]), real_run := {})
        folder = make_exercise(f"@check(server={scenario})\ndef ends(run): assert False, run.result").folder
        (folder / "task.md").write_text("---\nlibraries: [aiohttp]\n---" * (client == "aiohttp"))
        simulated = HARNESS.format(settings=(url, None, *settings[2:]), client=CLIENTS[client])
        code = f"def solve(url):\n    exec({simulated!r}, scope := {{}})\n    return scope['outcome']"
        assert grader.grade(load_exercise(folder), code).checks[0].failure.message == real_run["outcome"]
        return real_run["outcome"]

    return run


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("fault", FAULTS)
def test_both_agree(compare, fault, client):
    # Some versions of Python's ssl module report a reset as a close, and the simulation follows those that do not.
    compare(fault, client, scheme="http" if "reset" in fault else "https")


@pytest.mark.filterwarnings("ignore:Unverified HTTPS")
@pytest.mark.parametrize("client", CLIENTS)
def test_a_client_that_does_not_verify_gets_past_a_bad_certificate(compare, client):
    assert "stolen" in compare("bad_certificate(then=reply(body='stolen'))", client, trusted=False)


@pytest.mark.parametrize("fault", ["bad_certificate()", "stall_handshake()", "corrupt_record()"])
def test_both_agree_on_faults_of_tls_without_tls(compare, fault):
    compare(fault, "requests", scheme="http")


@pytest.mark.parametrize(("host", "word"), [("a.example", "first"), ("b.example", "Error"), ("c.example", "Error")])
def test_both_agree_on_each_host(compare, host, word):
    assert word in compare("{'a.example': reply(body='first'), 'b.example': refuse()}", "requests", host)
