from graders import reply, reset, silence

silent_once = [silence(), reply(json={"stock": 3})]
missing = reply(404, json={"error": "no such item"})


def store(request):
    return reply(503 if request.number == 1 else 200, headers={"Received-Bytes": str(len(request.body))})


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
