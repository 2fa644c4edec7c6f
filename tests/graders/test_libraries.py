"""Unmodified client libraries work on the simulated network."""

import pytest

from graders.report.checks import gist

CLIENTS = {
    "requests": "import requests\nprint(requests.get(url, timeout=5).text)",
    "requests-stream": "import requests\nprint(b''.join(requests.get(url, stream=True).iter_content(2)).decode())",
    "httpx": "import httpx\nprint(httpx.get(url).text)",
    "httpx-async": """import asyncio, httpx
async def main():
    async with httpx.AsyncClient() as client:
        print((await client.get(url)).text)
asyncio.run(main())""",
    "urllib": "import urllib.request\nprint(urllib.request.urlopen(url, timeout=5).read().decode())",
    "urllib3": "import urllib3\nprint(urllib3.request('GET', url).data.decode())",
    "http.client": """import http.client
kind = http.client.HTTPSConnection if url.startswith('https') else http.client.HTTPConnection
connection = kind('api.example.test', timeout=5)
connection.request('GET', '/')
print(connection.getresponse().read().decode())""",
    "asyncio-streams": """import asyncio
async def main():
    secure = url.startswith('https')
    reader, writer = await asyncio.open_connection('api.example.test', 443 if secure else 80, ssl=secure)
    writer.write(b'GET / HTTP/1.1\\r\\nHost: x\\r\\nConnection: close\\r\\n\\r\\n')
    print((await reader.read()).split()[-1].decode())
    writer.close()
    await writer.wait_closed()
asyncio.run(main())""",
    "requests-in-a-thread": """import asyncio, requests
print(asyncio.run(asyncio.to_thread(requests.get, url)).text)""",
}

RETRIERS = {
    "urllib3.Retry": """import requests, urllib3
session = requests.Session()
retry = urllib3.Retry(total=4, backoff_factor=1, status_forcelist=[503])
session.mount('https://', requests.adapters.HTTPAdapter(max_retries=retry))
print(session.get(url, timeout=2).text)""",
    "tenacity": """import httpx, tenacity
@tenacity.retry(wait=tenacity.wait_random_exponential(), stop=tenacity.stop_after_delay(60))
def get():
    return httpx.get(url, timeout=2).raise_for_status().text
print(get())""",
    "tenacity-async": """import asyncio, httpx, tenacity
@tenacity.retry(wait=tenacity.wait_fixed(1))
async def get():
    async with httpx.AsyncClient(timeout=2) as client:
        return (await client.get(url)).raise_for_status().text
print(asyncio.run(get()))""",
    "stamina": """import httpx, stamina
@stamina.retry(on=httpx.HTTPError)
def get():
    return httpx.get(url, timeout=2).raise_for_status().text
print(get())""",
    "stamina-async": """import asyncio, httpx, stamina
async def get():
    async for attempt in stamina.retry_context(on=httpx.HTTPError):
        with attempt:
            async with httpx.AsyncClient(timeout=2) as client:
                return (await client.get(url)).raise_for_status().text
print(asyncio.run(get()))""",
}


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("client", CLIENTS)
def test_a_client_reads_a_late_reply(printed, client, scheme):
    code = f"url = '{scheme}://api.example.test/'\n{CLIENTS[client]}"
    assert printed(code, server="reply(body='hello', after=1)") == ["hello"]


@pytest.mark.parametrize("library", RETRIERS)
def test_a_retry_library_outlasts_faults(script, library):
    code = f"url = 'https://api.example.test/'\n{RETRIERS[library]}"
    [timeline] = script(code, server="[reply(503), silence(), refuse(), reply(body='hello')]").history
    assert timeline.prints[-1].text.endswith("hello\n")
    assert [attempt.outcome for attempt in timeline.attempts] == ["response", "timeout", "refused", "response"]
    assert timeline.attempts[1].end - timeline.attempts[1].start == pytest.approx(2)


def test_a_session_keeps_its_connection_alive(grade):
    checks = """
        @check(server=[reply(), reply(keep_alive=False), reply()])
        def reuses(run):
            assert [request.connection for request in run.requests] == [1, 1, 2], "connections"
            assert run.open_connections == 0, "left open"
    """
    code = """
        import requests
        def solve(url):
            with requests.Session() as session:
                for _ in range(3):
                    session.get(url)
    """
    assert grade(checks, code).status == "passed"


def test_a_librarys_own_pool_keeps_no_connection_from_another_client(grade):
    checks = """
        @check(server=reply(json=1), clients=3)
        def each_is_served(run):
            rules.returns(run, 1)
    """
    code = "import urllib3\ndef solve(url): return urllib3.request('GET', url, retries=False).json()"
    assert grade(checks, code).status == "passed"


def test_a_chunked_request_body_is_decoded(printed):
    code = """
        import requests
        print(requests.post('https://api.example.test/a?b=c', data=iter([b'one ', b'two'])).text)
    """
    server = "lambda r: reply(body=f\"{r.body} {r.headers['TRANSFER-ENCODING']} {r.path} {r.query}\")"
    assert printed(code, server=server) == ["b'one two' chunked /a {'b': 'c'}"]


@pytest.mark.parametrize("name", ["aiohttp", "flask", "graders", "msgspec", "rich", "pytest"])
def test_an_import_that_is_not_on_offer_says_which_are(script, name):
    message = gist(script(f"import {name}").checks[0])
    assert f"{name!r}, imported on line 1, is not available here" in message
    assert "requests, httpx, urllib3, tenacity and stamina" in message


def test_the_standard_library_can_be_imported(printed):
    names = (
        "argparse base64 bisect bz2 calendar contextlib copy csv dataclasses decimal email.utils enum fractions gzip "
        "hashlib heapq hmac html.parser http.cookies inspect logging.handlers lzma mimetypes numbers pprint sched "
        "secrets shutil sqlite3 statistics string tempfile textwrap typing unittest.mock warnings xml.etree.ElementTree"
    )
    code = (
        f"import {names.replace(' ', ', ')}, zoneinfo\nprint(mimetypes.guess_type('a.json')[0], 'é'.encode('cp1252'))"
    )
    assert printed(code) == ["application/json b'\\xe9'"]


def test_a_library_that_was_not_preloaded_still_loads():
    from graders.grader import Grader

    code = "import requests, httpx, stamina\nprint(requests.get('https://api.example.test').apparent_encoding)"
    with Grader(preload=[]) as cold:
        assert cold.snippet(code).history[0].prints[0].text == "ascii\n"
