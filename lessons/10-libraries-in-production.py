from graders import reply

OK = reply(json={"stock": 3})

restarting = [reply(503), OK]
recovering = [*[reply(503)] * 4, OK]
down = reply(503)
rate_limited = [reply(429, headers={"Retry-After": 7}), OK]
awkward_waits = [*(reply(429, headers={"Retry-After": value}) for value in ("soon", 7, 86_400)), OK]
