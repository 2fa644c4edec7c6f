from graders import bad_certificate, cut, refuse, reply, reset, silence, stall

STOCK = reply(json={"stock": 3})

restarting = [reply(503, body="Restarting"), STOCK]
missing = reply(404, json={"error": "no such item"})
refusing = refuse()
every_fault = [refuse(), silence(), reset(), stall(STOCK), cut(STOCK)]
refused_then_untrusted = [refuse(), bad_certificate()]
down = [reply(500), reply(502), reply(503)]
