"""The cases of checks.py as lists of steps, for with_fixture.py and with_real_server.py."""

from graders import refuse, reply, reset, silence

OK = reply(json={"stock": 3})
CASES = [
    [OK],
    [reply(503), OK],
    [reply(500), reply(502), reply(503), OK],
    [reset(), OK],
    [silence(), OK],
    [refuse(), OK],
    [reply(429, headers={"Retry-After": 7}), OK],
    [reply(404)],
    [reply(body="<html>")],
    [reply(503), reply(502), reply(400)],
    [reply(503)] * 5,
    [reset(), reply(503), silence(), reply(500), OK],
]
