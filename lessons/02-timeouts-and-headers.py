from graders import drip, redirect, reply, silence, stall_connect

silent = silence()
unreachable_then_silent = [stall_connect(), silence()]
dripping = drip(reply(json={"stock": 3}), every=4)
created = reply(201, headers={"location": "https://api.example.test/notes/7"})


class SlowShop:
    def __init__(self):
        self.orders = []

    def __call__(self, request):
        if request.method == "GET":
            return reply(json=self.orders)
        self.orders.append(request.json)
        request.effect("placed the order")
        return reply(201, after=8)


slow_shop = SlowShop()


def saves_and_redirects(request):
    request.effect("placed the order")
    return redirect("/orders/42", 303)


redirecting_shop = [saves_and_redirects, stall_connect()]


def members_only(request):
    if request.headers.get("Authorization") == "Bearer s3cret":
        return reply(json={"user": "ada"})
    return reply(401, json={"error": "who are you?"}, headers={"WWW-Authenticate": "Bearer"})


def echo_body(request):
    return reply(body=f"{request.headers.get('Content-Type', '(no type)'):34} {request.body.decode()}")
