from graders import reply, reset, silence


class Bank:
    """Has no idempotency keys. It records each payment `delay` seconds after the request, and answers with `first`."""

    def __init__(self, first, delay):
        self.first, self.delay = first, delay
        self.payments = []

    def __call__(self, request):
        if request.method == "POST":
            self.payments.append(request)
            return self.first if len(self.payments) == 1 else reply(201, json={"status": "paid"})
        recorded = [post.json for post in self.payments if post.at + self.delay <= request.at]
        if request.path == "/payments":
            return reply(json=[payment["amount"] for payment in recorded])
        if any(request.path == f"/payments/{payment.get('reference')}" for payment in recorded):
            return reply(json={"status": "paid"})
        return reply(404, json={"error": "not found"})


class Warehouse:
    """Acts once for each key, and lists its parcels on a GET. Its first response is lost."""

    def __init__(self):
        self.parcels = {}

    def __call__(self, request):
        if request.method == "GET":
            return reply(json=[parcel["item"] for parcel in self.parcels.values()])
        self.parcels.setdefault(request.headers.get("Idempotency-Key", request.number), request.json)
        return reset() if request.number == 1 else reply(201)


fails_after_charging = Bank(reply(500), delay=0)
slow_bank = Bank(silence(), delay=30)
warehouse = Warehouse()
