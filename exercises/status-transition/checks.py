import json

from graders import (
    DB,
    URL,
    SerialModel,
    case,
    catalogue,
    check,
    cut,
    function,
    generate,
    in_turn,
    pause,
    reply,
    rules,
    together,
)

ORDER = catalogue.unguessable()
SHIPPING, SHIPPED, CANCELLED = range(101, 104)
FIRST_ORDERS = dict.fromkeys([ORDER, *range(40)], "paid") | {
    SHIPPING: "shipping",
    SHIPPED: "shipped",
    CANCELLED: "cancelled",
}
SHOP = f"""
CREATE TABLE orders (id INTEGER PRIMARY KEY, status TEXT NOT NULL);
INSERT INTO orders VALUES {", ".join(map(str, FIRST_ORDERS.items()))};
"""
SEE = "idempotent-servers#a-status-change"
CLAIM = "Check and change the status in one UPDATE, and continue only if its rowcount is 1."
OUTCOMES = {201: "shipped", 409: "paid"}


class Shop(SerialModel):
    def __init__(self, run):
        super().__init__(run)
        self.orders = dict(FIRST_ORDERS)

    def judge_call(self, made):
        order = made.args[-1]
        found = self.orders[order]
        advice, blamed = f"At that point, the order should have been {found!r}.", None
        if made.attempts and (made.name == "cancel" or found != "paid"):
            fact = f"Caller {made.lane} asked for a parcel, but the order should have been {found!r}."
            rules.fail(f"{fact} {self.cure()}", made.attempts[0])
        if found != "paid":
            if blamed := self.change(made, "orders"):
                advice += f" {CLAIM}"
        elif made.name == "cancel":
            self.orders[order] = "cancelled"
        else:
            self.orders[order] = "shipping"
            if made.outcome == "killed" and not made.attempts:
                return
            yield (attempt := self.only_request(made, order))
            self.orders[order], advice = self.outcome(made, attempt)
            if (last := self.change(made, "orders")) and last.attempts_before >= attempt.number:
                blamed = (
                    last if made.result == dict(rules.rows(self.run, "orders", "id", "status")).get(order) else None
                )
        yield  # It may read the status after another caller has changed it.
        self.returns(made, self.orders[order], advice, at=blamed)

    def judge_end(self):
        self.holds("orders", ["id", "status"], self.orders.items())

    def only_request(self, made, order):
        if made.error and not made.attempts:
            self.returns(made, "shipping")
        rules.sends(made, "POST")
        wanted = json.dumps({"order": order})
        for request in made.requests:
            if request.json != {"order": order}:
                rules.fail(f"The body was {request.json}. Send the JSON {wanted}.", request)
            if request is not made.attempts[-1]:
                again = made.attempts[made.attempts.index(request) + 1]
                rules.fail(f"Caller {made.lane} tried again after {rules.fault(request)}. Send one request.", again)
        return made.attempts[-1]

    def outcome(self, made, attempt):
        """Where the caller can tell what became of a request that failed, it may say so or leave it open."""
        known = OUTCOMES.get(attempt.status) if attempt.method else "paid"
        met = f"The result of the request was {rules.fault(attempt)}."
        if known and (attempt.outcome == "response" or made.result == known):
            return known, f"{met} No parcel was sent, so change the order back to 'paid'." if known == "paid" else met
        return "shipping", f"{met} Without a 201 or a 409, the parcel may have been sent. Keep 'shipping'."

    def cure(self):
        unclaimed = any(made.requests and not self.change(made, "orders") for made in self.run.calls[:1])
        killed = self.run.calls[0].outcome == "killed"
        return "Commit 'shipping' before the request." if killed and unclaimed else CLAIM


def judge(run):
    rules.no_lock_across_requests(run)
    rules.times_out(run, within=10)
    rules.is_patient(run, seconds=8)
    Shop.judge(run)


def ship(order=ORDER):
    return function("ship", DB, URL, order)


def cancel(order=ORDER):
    return function("cancel", DB, order)


def sends(then):
    def warehouse(request):
        request.effect("sent a parcel")
        return then

    return warehouse


def one_order_each(*replies):
    return case(server=[*replies, SENT], calls=[*map(ship, range(len(replies)))])


SENT, SLOWLY = sends(reply(201, json={})), sends(reply(201, json={}, after=8))
REFUSED, FAILED = reply(409, json={"error": "out of stock"}), sends(catalogue.error(503, retry_after=1))
ODD_BODIES = [{}, {"body": catalogue.NOT_JSON[-1]}, {"json": None}]


@check(
    database=SHOP,
    cases=generate(one_order_each, [[SLOWLY, *(sends(reply(201, **body)) for body in ODD_BODIES)]]),
    see=SEE,
)
def ships_a_paid_order(run):
    judge(run)


SETTLED = [move(order) for order in (SHIPPED, CANCELLED, SHIPPING) for move in (ship, cancel)]


@check(
    database=SHOP,
    server=SLOWLY,
    cases=in_turn([*SETTLED, cancel(), cancel(), ship(), cancel(0), ship(1), ship(1), cancel(1)]),
    see=SEE,
)
def only_a_paid_order_moves(run):
    """Changes only a paid order."""
    judge(run)


@check(
    database=SHOP,
    cases=[
        *(case(server=[first, SLOWLY], calls=together(ship(), ship())) for first in (SLOWLY, REFUSED)),
        case(server=SLOWLY, calls=together(ship(), [pause(1), ship(0)], [pause(7), ship(), cancel()])),
    ],
    see=SEE,
)
def two_packers_send_one_parcel(run):
    """Two callers at the same time send one parcel."""
    judge(run)


@check(
    database=SHOP,
    cases=[
        *(case(server=first, calls=together(ship(), cancel())) for first in (SENT, REFUSED, FAILED)),
        case(server=SENT, calls=together(cancel(), cancel())),
    ],
    see=SEE,
)
def ship_and_cancel_have_one_winner(run):
    """If ship and cancel run at the same time, only one succeeds."""
    judge(run)


@check(
    database=SHOP,
    cases=[
        *generate(one_order_each, [[REFUSED, *(reply(409, after=8, **body) for body in ODD_BODIES)]]),
        case(server=REFUSED, calls=[ship(), ship(), cancel(), ship()]),
    ],
    see=SEE,
)
def a_refused_order_can_ship_later(run):
    judge(run)


STATUSES = (200, 202, 204, 300, 400, 401, 403, 404, 408, 410, 422, 429, 500, 501, 502, 504)
UNKNOWN = [*catalogue.UNANSWERED, *catalogue.INCOMPLETE, cut(reply(201, json={})), *catalogue.errors(STATUSES[3:])]
UNKNOWN += map(reply, STATUSES[:3])


@check(
    database=SHOP,
    cases=[
        *generate(one_order_each, [[*map(sends, UNKNOWN), FAILED], *([fault] for fault in catalogue.NOT_CONNECTED)]),
        case(server=FAILED, calls=[ship(), ship(), cancel()]),
    ],
    see=SEE,
)
def an_unknown_outcome_stays_shipping(run):
    """After an unknown outcome, the order stays 'shipping'."""
    judge(run)


RESTART = [pause(6 * 86_400), ship(), cancel()]


@check(
    database=SHOP,
    cases=[
        *(case(server=[first, SLOWLY], calls=[ship(), *RESTART]) for first in (SLOWLY, REFUSED, FAILED)),
        case(server=SLOWLY, calls=[cancel(), *RESTART]),
    ],
    crashes=True,
    see=SEE,
)
def a_crash_never_sends_a_second_parcel(run):
    judge(run)
