from graders import reply

three_receivers = [reply(503), reply(429), reply(404)]


class Mailer:
    """Sends one email for each key, and refuses a known key with a different payload."""

    def __init__(self):
        self.payloads = {}  # by key

    def __call__(self, request):
        key = request.headers.get("Idempotency-Key", request.number)
        if key not in self.payloads:
            self.payloads[key] = request.body
            request.effect("sent an email")
        if self.payloads[key] != request.body:
            return reply(422, json={"error": "key reused"})
        return reply(201, json={"emails": list(self.payloads).index(key) + 1})


deduplicating = Mailer()
