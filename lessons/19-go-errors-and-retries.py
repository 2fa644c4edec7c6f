from graders import bad_certificate, cut, hang_up, http_date, refuse, reply, reset, silence

STOCK = reply(json={"stock": 3})

silent_once = [silence(), STOCK]
missing = reply(404, json={"error": "no such item"})
every_fault = [refuse(), silence(), reset(), hang_up(), cut(STOCK), bad_certificate("self_signed")]
down = [reply(500), reply(502), reply(503)]
busy = [reply(429, headers={"Retry-After": value}) for value in ("7", http_date(30), "soon", "99999999999")]


def store(request):
    return reply(503 if request.number == 1 else 200, json={"size": len(request.body)})


class Bank:
    """Charges once for each key. The first response is lost."""

    def __init__(self):
        self.keys = set()

    def __call__(self, request):
        key = request.headers.get("Idempotency-Key") or request.number
        if key not in self.keys:
            self.keys.add(key)
            request.effect("charged the card")
        return reset() if request.number == 1 else reply(201, json={"charges": len(self.keys)})


bank = Bank()
