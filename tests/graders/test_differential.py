"""Faults, threads and signals end the same way in the simulation as in real Python on a real port."""

import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

import graders
from graders.judge.live import LiveServer

BODY = "json={'stock': list(range(8))}"
FAULTS = [
    f"reply({BODY})",
    f"reply(503, {BODY})",
    "reply(204)",
    "reply(body='<html>')",
    f"reply({BODY}, after=0.05)",
    f"reply({BODY}, after=30)",
    f"reply({BODY}, gzip=True)",
    f"reply({BODY}, chunked=True)",
    f"reply({BODY}, keep_alive=False)",
    "reply(body='not gzip', headers={'Content-Encoding': 'gzip'})",
    f"[redirect('/moved'), reply({BODY})]",
    f"drip(reply({BODY}), every=0.02, size=8)",
    f"drip(reply({BODY}), every=0.02, size=32, headers=True)",
    f"drip(reply({BODY}), every=30)",
    f"cut(reply({BODY}))",
    f"cut(reply({BODY}, chunked=True))",
    f"cut(reply({BODY}), reset=True)",
    f"stall(reply({BODY}))",
    "refuse()",
    "stall_connect()",
    "silence()",
    "reset()",
    "hang_up()",
    "lambda request: (request.effect('applied'), reset())[1]",
]
CLIENTS = {
    "requests": """import requests
with requests.Session() as session:
    session.trust_env = False
    value = session.get(url, timeout=timeout).json()""",
    "httpx": "import httpx\nvalue = httpx.get(url, timeout=timeout, trust_env=False, follow_redirects=True).json()",
    "urllib": """import json, urllib.request as u
with u.build_opener(u.ProxyHandler({})).open(url, timeout=timeout) as response:
    value = json.load(response)""",
}
HARNESS = """
try:
    exec({client!r}, scope := dict(url={url!r}, timeout={timeout}))
    outcome = repr(scope["value"])
except Exception as error:
    outcome = f"{{type(error)}} {{type(getattr(error, 'reason', None))}}"
"""


@contextmanager
def real_url(fault):
    server = LiveServer(eval(fault, vars(graders).copy()), Path(__file__))
    thread = threading.Thread(target=server.serve)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}/"
    finally:
        server.stopping = True
        thread.join()


def on_a_real_port(fault, client, timeout):
    with real_url(fault) as url:
        exec(HARNESS.format(client=client, url=url, timeout=timeout), scope := {})
    return scope["outcome"]


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("fault", FAULTS)
def test_both_servers_agree(printed, fault, client):
    # A short timeout only where it must expire, so that a busy machine cannot set one off.
    timeout = 0.5 if any(word in fault for word in ("30", "stall", "silence")) else 20
    if fault.startswith(("stall(", "drip(")):  # Here the headers must come in time.
        timeout = max(timeout, 2)
    code = HARNESS.format(client=CLIENTS[client], url="http://api.example.test/", timeout=timeout) + "print(outcome)"
    assert printed(code, server=fault) == [on_a_real_port(fault, CLIENTS[client], timeout)]


def test_an_outage_on_a_real_port_ends_by_itself():
    server = LiveServer([graders.reply(503), graders.refuse(), graders.reply()], Path(__file__), outage_seconds=3)
    thread = threading.Thread(target=server.serve)
    thread.start()
    seen = []
    try:
        while len(seen) < 500 and 200 not in seen:
            try:
                seen.append(httpx.get(f"http://127.0.0.1:{server.port}", trust_env=False, verify=False).status_code)
            except httpx.ConnectError:
                seen.append("refused")
                time.sleep(0.05)
    finally:
        server.stopping = True
        thread.join()
    assert list(dict.fromkeys(seen)) == [503, "refused", 200]


PRELUDE = """
import _thread, logging, signal, socket, sys, threading, time, urllib.parse

def show(action, *arguments):
    try:
        print(repr(action(*arguments)))
    except Exception as error:
        print(type(error).__name__)

def on_a_thread(action, *arguments):
    thread = threading.Thread(target=show, args=(action, *arguments))
    thread.start()
    thread.join()

def meanwhile(interrupt, read):
    timer = threading.Timer(0.3, interrupt)
    timer.start()
    show(read)
    timer.join()

def connect(timeout):
    address = urllib.parse.urlsplit(url)
    line = socket.create_connection((address.hostname, address.port or 80), timeout)
    line.sendall(b"GET / HTTP/1.1\\r\\nHost: x\\r\\n\\r\\n")
    return line

def stream(timeout):
    import requests
    return requests.get(url, stream=True, timeout=timeout)
"""
STALLED, LATE = f"stall(reply({BODY}))", "reply(after=1)"
THREADS_AND_SIGNALS = {
    "who may install a handler": (
        "reply()",
        """
on_a_thread(signal.signal, signal.SIGALRM, print)
on_a_thread(signal.getsignal, signal.SIGALRM)
for number, handler in (signal.SIGALRM, print), (signal.SIGKILL, print), (0, print), (signal.SIGALRM, None):
    show(signal.signal, number, handler)
show(signal.alarm, 0.5)
show(signal.setitimer, signal.ITIMER_REAL, -1)
is_main = lambda: (threading.current_thread() is (main := threading.main_thread()), threading.get_ident() == main.ident)
show(is_main), on_a_thread(is_main)""",
    ),
    "an alarm from a thread reaches the main thread": (
        "reply()",
        """
signal.signal(signal.SIGALRM, lambda *_: print(threading.current_thread().name) or 1 / 0)
meanwhile(lambda: signal.setitimer(signal.ITIMER_REAL, 0.1), lambda: time.sleep(20))
show(signal.getitimer, signal.ITIMER_REAL)""",
    ),
    "closing a response waits for its reader": (
        STALLED,
        "response = stream(2); meanwhile(response.close, response.json)",
    ),
    "shutting a response down ends the read": (
        STALLED,
        "response = stream(20); meanwhile(response.raw.shutdown, response.json)",
    ),
    "closing a response from a handler": (
        STALLED,
        """
response = stream(20)
signal.signal(signal.SIGALRM, lambda *_: response.close())
signal.setitimer(signal.ITIMER_REAL, 0.3)
show(response.json)""",
    ),
    "shutting a socket down": (
        "silence()",
        """
line = connect(None)
meanwhile(lambda: line.shutdown(socket.SHUT_RDWR), lambda: line.recv(4))
show(line.send, b"more")""",
    ),
    "closing a socket with a timeout": (LATE, "line = connect(20); meanwhile(line.close, lambda: line.recv(4))"),
    "closing a blocking socket": (LATE, "line = connect(None); meanwhile(line.close, lambda: line.recv(4))"),
    **{
        f"two readers of a file in mode {mode}": (
            LATE,
            f"file = connect(5).makefile({mode!r}); meanwhile(file.readline, lambda: next(file))",
        )
        for mode in ("rb", "rwb")
    },
    "locks from _thread": (
        "reply()",
        """
for lock in _thread.allocate_lock(), _thread.RLock():
    with lock:
        on_a_thread(lock.acquire, True, 0.1)""",
    ),
    "a wait inside logging": (
        "reply()",
        """
class Slow:
    def __str__(self):
        time.sleep(1)
        return "first"
sys.stderr, log = sys.stdout, logging.getLogger("shop")
meanwhile(lambda: log.error("second"), lambda: log.error(Slow()) or time.sleep(0.3))""",
    ),
}


@pytest.mark.parametrize("name", THREADS_AND_SIGNALS)
def test_threads_and_signals_do_what_pythons_do(printed, name):
    fault, program = THREADS_AND_SIGNALS[name]
    with real_url(fault) as url:
        command = [sys.executable, "-c", f"url = {url!r}{PRELUDE}{program}"]
        real = subprocess.run(command, env={}, capture_output=True, text=True, check=True)
    assert printed(f"url = 'http://api.example.test/'{PRELUDE}{program}", server=fault) == real.stdout.splitlines()
