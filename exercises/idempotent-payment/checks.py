from functools import partial

from graders import (
    URL,
    Step,
    call,
    case,
    catalogue,
    chance,
    check,
    cut,
    hang_up,
    pause,
    refuse,
    reply,
    reset,
    rules,
    silence,
    stall,
    stall_connect,
)

AMOUNT, SERIAL = chance().randint(200, 9000), chance("id").randint(10_000, 99_999)
PAY = call(f"{URL}/payments", AMOUNT)
INSTANT = pause(catalogue.SKEW_SECONDS)
RETRIED, FINAL = (409, 429, 502, 503, 504), (400, 408, 422, 500, 501)
OTHERS = [*range(400, 432), 440, 444, 449, 451, 460, 498, 499, *range(500, 512), *range(520, 531), 598, 599]
KEYS, LOOP = "idempotency-keys#one-key-for-every-attempt", "idempotency-keys#what-to-retry"
GROWTH = "backoff-and-jitter#double-the-wait"


class Bank:
    """Charges once for each key, and replays the receipt. `deliver` decides what becomes of that reply."""

    def __init__(self):
        self.receipts = {}

    def pay(self, deliver, request):
        key = rules.key_of(request) or request.number
        if key not in self.receipts:
            self.receipts[key] = {"id": f"pay_{SERIAL + len(self.receipts)}", "status": "paid"}
            request.effect(f"charged as {self.receipts[key]['id']}")
        return deliver(self.receipts[key])


def paid(receipt, **options):
    return reply(201, json=receipt, **options)


def charged(fault):
    """The charge goes through, and then the client meets this fault."""
    return lambda receipt: fault


def error(status, **options):
    """Half of the error bodies hold an id, which must not be returned, and half are neither JSON nor UTF-8."""
    body = {"body": b"<h1>D\xe9sol\xe9</h1>"} if status % 2 == 0 else {"json": {"id": "err_1", "error": "sorry"}}
    return reply(status, **body, **options)


def payments(*stories, calls=None):
    """Each story is the steps that one call should meet. A plain step strikes before any charge, a function after."""
    pay, steps = Bank().pay, [*(step for story in stories for step in story), paid]
    server = [step if isinstance(step, Step) else partial(pay, step) for step in steps]
    return case(server=server, calls=[[each, INSTANT] for each in calls or [PAY] * len(stories)], stories=stories)


def meets(*steps):
    return payments(steps)


def obeys(run, stories):
    """Every rule holds on every path."""
    for client in run.clients:
        rules.sends(client, "POST")
    rules.one_key_per_call(run)
    rules.times_out(run, within=10)
    rules.is_patient(run, seconds=1)
    for client in run.clients:
        for made, story in zip(client.calls, stories, strict=True):
            sends_the_payment(made, *made.args)
            ends_rightly(made, len(story))


def sends_the_payment(made, url, amount):
    for request in made.requests:
        assert URL + request.target == url, f"Your code posted to {request.target}. Use the URL as given."
        assert request.json == {"amount": amount}, (
            f'Your code sent {request.body[:80]!r}. Send {{"amount": {amount}}} as JSON, on every attempt.'
        )


def ends_rightly(made, needed):
    last = made.attempts[:needed][-1].step
    status = getattr(last, "status", None)
    if status == 201 and last.ending == "complete":
        rules.attempts(made, needed, why_stop="It had its receipt already.")
        ledger = [effect for request in made.requests for effect in request.effects]
        assert len(ledger) == 1, f"This call left {len(ledger)} charges in the ledger, where there should be one."
        rules.returns(made, ledger[0].removeprefix("charged as "), 'Return the "id" of the 201.')
        return
    final = status not in (None, 201, *RETRIED)
    rules.attempts(made, needed, why_stop="Raise at once on that status." if final else "Five attempts is the limit.")
    rules.raises(made, advice="No receipt came, so the caller must not think that it has paid.")
    if final:
        rules.no_final_wait(made)


SLOW, CHUNKED = partial(paid, after=1), partial(paid, chunked=True)
BEFORE = [refuse(), stall_connect(), reset(), hang_up(), silence()]
LOST = [charged(reset()), charged(hang_up()), charged(silence())]
CUT = [lambda r: cut(paid(r)), lambda r: cut(paid(r), reset=True), lambda r: cut(CHUNKED(r)), lambda r: stall(paid(r))]
AFTER, STATUSES = [*LOST, *CUT], [error(status) for status in RETRIED]
# Jitter can hide whether waits grow, so these faults each meet a crowd of calls.
CROWDED = [*STATUSES, LOST[0], LOST[2], CUT[0]]
MIXED = chance("order").sample([*BEFORE, *AFTER, *STATUSES], 16)


@check(cases=[meets(paid), meets(SLOW), meets(CHUNKED)], see=KEYS)
def pays(run, stories):
    """Sends the payment with a key, and returns its id."""
    obeys(run, stories)


@check(cases=[*(meets(fault, paid) for fault in AFTER), meets(*AFTER[3::-1], paid), meets(*CUT, SLOW)], see=KEYS)
def charges_once(run, stories):
    """Charges once when the response is lost."""
    obeys(run, stories)


@check(
    cases=[meets(*faults, paid) for faults in (*zip(BEFORE), BEFORE[:4], [error(503), silence(), reset()])],
    see=LOOP,
)
def retries_network_faults(run, stories):
    obeys(run, stories)


@check(
    cases=[meets(LOST[2], error(409), paid), meets(LOST[0], *[error(409)] * 3, paid)],
    see="idempotency-keys#still-in-flight",
)
def outlasts_a_charge_in_flight(run, stories):
    obeys(run, stories)


@check(
    cases=[
        *(meets(step, paid) for step in (*STATUSES, *map(charged, STATUSES[2:]))),
        payments(*([step, silence(), paid] for step in STATUSES)),
        meets(*STATUSES[1:], paid),
    ],
    see=LOOP,
)
def retries_passing_statuses(run, stories):
    """Retries 409, 429, 502, 503 and 504."""
    obeys(run, stories)


@check(
    cases=[
        *(meets(error(status)) for status in FINAL),
        payments(*([fault, error(status)] for fault in (LOST[0], error(503)) for status in FINAL)),
        meets(charged(error(500, headers={"Retry-After": 1}))),
        meets(silence(), error(409), error(422)),
        meets(error(429), reset(), error(502), refuse(), error(402)),
        payments(*([error(status)] for status in OTHERS if status not in RETRIED)),
    ],
    see=LOOP,
)
def raises_at_once_on_other_statuses(run, stories):
    obeys(run, stories)


@check(
    cases=[
        meets(*STATUSES),
        meets(*BEFORE),
        meets(*[error(429, headers={"Retry-After": 1})] * 5),
        meets(reset(), error(503), LOST[2], error(409), error(409)),
        meets(error(502), refuse(), error(429), error(504), CUT[0]),
    ],
    see="errors-and-retries#the-loop",
)
def gives_up_after_five_attempts(run, stories):
    obeys(run, stories)


@check(
    cases=[
        payments(*[[paid]] * 4, calls=[PAY, PAY, call(f"{URL}/payments", AMOUNT + 1), PAY]),
        payments([error(402)], [paid]),
        payments(AFTER[:5], [paid]),
        payments(STATUSES, [LOST[0], paid]),
    ],
    clients=2,
    see="idempotency-keys#a-new-key-for-every-operation",
)
def makes_a_new_key_for_every_call(run, stories):
    obeys(run, stories)


@check(cases=[meets(*[fault] * 5) for fault in (*BEFORE[:2], LOST[1], *CUT[1:])], clients=3, see=GROWTH)
def backs_off_after_network_faults(run, stories):
    obeys(run, stories)
    rules.grows(run)


# 409 comes twice, for it is the likeliest to be given a wait of its own.
@check(cases=[payments([fault] * 5, *[[*[fault] * 4, paid]] * 14) for fault in (*CROWDED, error(409))], see=GROWTH)
def waits_grow_despite_jitter(run, stories):
    obeys(run, stories)
    rules.grows(run)


@check(
    cases=[payments([*MIXED[n : n + 4], paid], [*MIXED[n + 4 : n + 8], SLOW]) for n in (0, 8)], hidden=True, see=KEYS
)
def starts_afresh_on_every_call(run, stories):
    """Handles faults in any order, and starts afresh on every call."""
    obeys(run, stories)
