from graders import reply, reset, silence


class Bank:
    """Takes payments, and lists them on a GET. `lose_with` replaces the first response. A charge takes `seconds`."""

    def __init__(self, lose_with=None, seconds=0):
        self.lose_with, self.seconds = lose_with, seconds
        self.charges, self.keys = [], {}

    def __call__(self, request):
        if request.method == "GET":
            return reply(json=self.charges)
        key = request.headers.get("Idempotency-Key") or request.number
        if key not in self.keys:
            self.charges.append(request.json["amount"])
            self.keys[key] = (request, {"id": f"pay_{len(self.charges)}"})
            request.effect(f"charged {request.json['amount']}")
        first, receipt = self.keys[key]
        if request.json != first.json:
            return reply(422, json={"error": "this key was used for another payment"})
        if request.number == 1 and self.lose_with:
            return self.lose_with
        if request is not first and request.at < first.at + self.seconds:
            return reply(409, json={"error": "still in flight"})
        return reply(201, json=receipt)


def store(request):
    return reply(503 if request.number == 1 else 200, json={"size": len(request.body)})


bank = Bank()
loses_a_response = Bank(reset())
slow_bank = Bank(silence(), seconds=7)
