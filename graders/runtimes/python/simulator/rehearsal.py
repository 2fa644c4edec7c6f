"""Dry runs of the client libraries, so that no submission pays for lazy imports, cold caches or copied pages."""

import sys
from collections.abc import Iterable

from graders.protocol import EPOCH, URL
from graders.runtimes.python.simulator.host import Host
from graders.runtimes.python.simulator.link import Link
from graders.runtimes.python.simulator.process import NOBODY
from graders.runtimes.python.simulator.scheduler import scheduler
from graders.runtimes.python.simulator.sockets import FIRST_DESCRIPTOR, network
from graders.wire.messages import Begin, Connect, Connected, Data, Ended, Invoke, Notice, Raised, Send, Turn
from graders.wire.values import pack

RESPONSE = b"HTTP/1.1 %b\r\nDate: today\r\nContent-Type: application/json\r\nContent-Length: 2\r\n\r\n{}"
PROGRAM = """
import random, time, {library}
def rehearse(url):
    for path in ("/ok", "/busy", "/reset", "/silent"):
        try:
            response = {library}.get(url + path, timeout=1)
            response.raise_for_status()
            result = response.json()
        except {library}.{error}:
            time.sleep(random.random())
    return result
"""
PROGRAMS = {
    "requests": [PROGRAM.format(library="requests", error="RequestException")],
    "aiohttp": [
        """
import aiohttp, asyncio
async def get(url):
    async with aiohttp.ClientSession() as session, session.get(url + "/ok") as response:
        return await response.json()
def rehearse(url):
    return asyncio.run(get(url))
"""
    ],
    "pydantic": [
        """
import pydantic
def rehearse(url):
    return pydantic.create_model("Stock", count=(int, pydantic.Field(ge=0)))(count=1).count
"""
    ],
    "httpx": [
        PROGRAM.format(library="httpx", error="HTTPError"),
        """
import asyncio, httpx
async def get(url):
    async with httpx.AsyncClient() as client:
        return (await client.get(url + "/ok")).json()
def rehearse(url):
    return asyncio.run(get(url))
""",
    ],
}


class StandIn(Link):
    """Takes the judge's place, and answers as each request's path asks."""

    def exchange(self, until: int | None, reading: list[int], threads: int) -> Turn:
        notices: list[Notice] = []
        for action in self.actions:
            match action:
                case Connect():
                    notices.append(Connected(action.connection, refused=False))
                case Send() if b"/reset" in action.data:
                    notices.append(Ended(action.connection, reset=True))
                case Send() if action.data and b"/silent" not in action.data:
                    notices.append(
                        Data(action.connection, RESPONSE % (b"200 OK" if b"/ok" in action.data else b"503 No"))
                    )
        self.actions.clear()
        return Turn(scheduler.now if notices else until or 0, notices)


class Rehearsal:
    def __init__(self, host: Host, libraries: Iterable[str]) -> None:
        self.host = host
        self.programs = [program for name in libraries for program in PROGRAMS.get(name, ())]

    def play_all(self) -> None:
        """In the template. The likeliest program comes last, so that its compiled form is the one that is kept."""
        for program in reversed(self.programs):
            self._play(program)

    def warm_up(self) -> None:
        """A fork copies each page on its first write. A child gets that over with while it stands ready."""
        for program in self.programs[:1]:
            self._play(program)

    def _play(self, program: str) -> None:
        link, errors, scheduler.link = scheduler.link, sys.stderr, StandIn()
        try:
            self.host.begin(Begin(program, False, EPOCH))
            self.host.run_here(Invoke(0, 0, NOBODY, "entry", "rehearse", pack(((URL,), {}))))
            failures = [action for action in scheduler.link.actions if isinstance(action, Raised)]
        finally:
            scheduler.link, sys.stderr = link, errors
            network.last_descriptor = FIRST_DESCRIPTOR
        if failures:
            raise RuntimeError(f"A client library does not work in the simulator: {failures[0].error}")
