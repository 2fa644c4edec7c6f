import json

from graders import (
    URL,
    by_language,
    call,
    catalogue,
    check,
    hang_up,
    one_step_each,
    reply,
    reset,
    rules,
    silence,
    stall_connect,
)

NUMBER = by_language(
    python="timeouts-and-headers#choosing-a-number", go="go-timeouts-and-headers#a-timeout-for-the-client"
)
UNKNOWN = by_language(python="timeouts-and-headers#after-a-timeout", go="go-timeouts-and-headers#was-the-request-sent")
TIMEOUTS = by_language(
    python="timeouts-and-headers#connect-and-read", go="go-timeouts-and-headers#was-the-request-sent"
)
ERROR_STATUS = by_language(
    python="making-requests#an-error-is-a-response", go="go-making-requests#a-status-is-not-an-error"
)

ORDERS = f"{URL}/orders"
TEA = call(ORDERS, "tea")
PLACED = reply(201, after=0.2)
NOT_SENT = by_language(
    python="There was no connection, so the order was not sent.",
    go="There was no connection, so the order was not sent. "
    "To learn this from the error, give a net.Dialer a timeout that is shorter than the client's.",
)


def takes_the_order_in_silence(request):
    request.effect("placed the order")
    return silence()


def orders_once(made):
    rules.tries_once(made, "POST", "Try only once. A second request could place a second order.", patience=6)
    order = {"item": made.args[1]}
    for request in made.requests:
        with rules.about(request):
            assert request.target == "/orders", f"Your code posted to {request.target}. Do not change the URL."
            sent, wanted = request.body.decode(errors="replace"), json.dumps(order, ensure_ascii=False)
            assert request.json == order, f"Your code sent the body “{sent:.200}”. Send {wanted} as JSON."


def obeys(run):
    for made in run.calls:
        orders_once(made)
        attempt = made.attempts[0]
        if not attempt.method:
            rules.returns(made, "not sent", NOT_SENT)
        elif attempt.outcome == "timeout":
            rules.returns(made, "unknown", "Your read timed out, but the server had already placed the order.")
        elif attempt.status == 201:
            rules.returns(made, "placed")
        elif attempt.status:
            rules.raises(made, advice="An error status is not a timeout. Report it to the caller as an error.")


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
    see=TIMEOUTS,
)
def gives_up_on_connecting(run):
    obeys(run)


@check(
    cases=one_step_each((TEA, error) for error in catalogue.errors((504, *catalogue.ERROR_STATUSES))),
    see=ERROR_STATUS,
)
def raises_on_an_error_status(run):
    """Reports an error status."""
    obeys(run)


@check(
    cases=one_step_each([(TEA, PLACED), (TEA, reset()), (TEA, hang_up())]),
    see=UNKNOWN,
)
def never_orders_twice(run):
    obeys(run)


@check(
    cases=one_step_each([(TEA, reply(201, json={"id": 7})), (TEA, catalogue.error(404))]),
    languages=["go"],
    see="go-making-requests#close-the-body",
)
def closes_every_body(run):
    obeys(run)
    rules.closes_bodies(run)


@check(
    cases=one_step_each([(call(ORDERS, f"blend {catalogue.unguessable()}"), reply(201, after=5.5))]),
    hidden=True,
    see=NUMBER,
)
def places_any_order(run):
    obeys(run)
