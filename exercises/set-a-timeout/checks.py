from graders import URL, call, catalogue, check, hang_up, one_step_each, reply, reset, rules, silence, stall_connect

ORDERS = f"{URL}/orders"
TEA = call(ORDERS, "tea")
PLACED = reply(201, after=0.2)
NUMBER, UNKNOWN = "timeouts-and-headers#choosing-a-number", "timeouts-and-headers#a-timeout-is-not-a-no"


def takes_the_order_in_silence(request):
    request.effect("placed the order")
    return silence()


def orders_once(made):
    rules.tries_once(made, "POST", "Try once: if the first order arrived, a second makes two.", patience=6)
    order = {"item": made.args[1]}
    for request in made.requests:
        with rules.about(request):
            assert request.target == "/orders", f"Your code posted to {request.target}. Use the URL as given."
            assert request.json == order, f"Your code sent the body {request.body[:200]!r}. Send {order} as JSON."


def obeys(run):
    for made in run.calls:
        orders_once(made)
        attempt = made.attempts[0]
        if not attempt.method:
            rules.returns(made, "not sent", "There was never a connection, so the order cannot have left.")
        elif attempt.outcome == "timeout":
            rules.returns(made, "unknown", "The server had the order when your read timed out, and here it placed it.")
        elif attempt.status == 201:
            rules.returns(made, "placed")
        elif attempt.status:
            rules.raises(made, advice="Only your own timeouts return a string. Let the caller see an error status.")


HEALTHY = [(TEA, PLACED), (TEA, reply(201, json={"id": 7}, after=6))]


@check(cases=one_step_each([*HEALTHY, *((call(ORDERS, item), PLACED) for item in catalogue.TEXTS)]), see=NUMBER)
def waits_for_a_healthy_server(run):
    obeys(run)


@check(
    cases=one_step_each((TEA, step) for step in (takes_the_order_in_silence, PLACED, takes_the_order_in_silence)),
    see=UNKNOWN,
)
def gives_up_on_a_silent_server(run):
    obeys(run)


@check(
    cases=one_step_each((TEA, step) for step in (stall_connect(), PLACED, stall_connect(), takes_the_order_in_silence)),
    see="timeouts-and-headers#connect-and-read",
)
def gives_up_on_connecting(run):
    obeys(run)


@check(
    cases=one_step_each((TEA, error) for error in catalogue.errors((504, *catalogue.ERROR_STATUSES))),
    see="making-requests#an-error-is-a-response",
)
def raises_on_an_error_status(run):
    obeys(run)


@check(
    cases=one_step_each([(TEA, PLACED), (TEA, reset()), (TEA, hang_up())]),
    see=UNKNOWN,
)
def never_orders_twice(run):
    obeys(run)


@check(
    cases=one_step_each([(call(ORDERS, f"blend {catalogue.unguessable()}"), reply(201, after=5.5))]),
    hidden=True,
    see=NUMBER,
)
def places_any_order(run):
    obeys(run)
