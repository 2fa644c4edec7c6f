import json
from functools import partial

from graders import (
    URL,
    RetryPolicy,
    by_language,
    call,
    case,
    catalogue,
    chance,
    check,
    cut,
    pause,
    reply,
    reset,
    rules,
    silence,
    stall,
)

KEYS = by_language(python="idempotency-keys#one-key-for-every-attempt", go="go-errors-and-retries#idempotency-keys")
LOOP = by_language(python="idempotency-keys#what-to-retry", go="go-errors-and-retries#idempotency-keys")
GROWTH = by_language(python="backoff-and-jitter#double-the-wait", go="go-errors-and-retries#backoff-and-jitter")
STILL_RUNNING = by_language(python="idempotency-keys#still-in-flight", go="go-errors-and-retries#idempotency-keys")
ATTEMPTS = by_language(python="errors-and-retries#the-loop", go="go-errors-and-retries#the-loop")
NEW_KEY = by_language(
    python="idempotency-keys#a-new-key-for-every-operation", go="go-errors-and-retries#idempotency-keys"
)

error = catalogue.error
AMOUNT = chance().randint(200, 9000)
AMOUNTS = (AMOUNT, AMOUNT, AMOUNT + 1, AMOUNT, by_language(python=19.99, go=1999), 2**53 + 1)
REWIND = "A body can be read only once, so give each attempt a new reader."


def receipt(index, **options):
    return reply(201, json={"id": f"pay_{catalogue.unguessable(str(index))}", "status": "paid"}, **options)


CUT = [cut(receipt(0)), cut(receipt(0), reset=True), cut(receipt(0, chunked=True)), stall(receipt(0))]
LOST = [*catalogue.UNANSWERED, *CUT]


class Ledger:
    """Charges once for each key. With one key for each call, a call that returns has therefore paid exactly once."""

    def __init__(self):
        self.keys = set()

    def answer(self, step, request):
        key = rules.key_of(request) or request.number
        if key not in self.keys and getattr(step, "status", 201) in (201, 502, 504):
            self.keys.add(key)
            request.effect("charged")
        return step


class Payment(RetryPolicy):
    def judge(self, run):
        rules.one_key_per_call(run)
        for made in by_language(python=[], go=run.calls):
            self.judge_unsent(made)
        super().judge(run)

    def judge_unsent(self, made):
        """Go refuses to send a request whose body was already read, so the server sees no such attempt."""
        is_unfinished = made.requests and not self.stop_after(made.attempts[-1].step, len(made.attempts))
        if is_unfinished and made.final_wait and made.error:
            text = made.error.text[:200]
            rules.fail(f"Your code waited, sent nothing more, and failed with “{text}”. {REWIND}", made)

    def judge_request(self, made, number, request):
        super().judge_request(made, number, request)
        if request.json != {"amount": made.args[1]}:
            sent = request.body[:80].decode(errors="replace")
            expected = json.dumps({"amount": made.args[1]})
            message = f"Attempt {number} sent “{sent}”. Send `{expected}` as JSON."
            if number > 1 and not sent:
                message = by_language(python=message, go=f"{message} {REWIND}")
            rules.fail(message, request)

    def judge_wait(self, made, retry):
        """Any single wait is allowed. Only several calls can show whether the waits grow."""

    def judge_final_wait(self, made, stop):
        if stop == "permanent":
            rules.no_final_wait(made)

    def judge_answer(self, made, answer):
        rules.returns(made, json.loads(answer.body)["id"], 'Return the `"id"` from the body of the 201.')

    def judge_giving_up(self, made, stop):
        rules.raises(
            made, advice="No complete 201 arrived, so the caller must not think that the payment is confirmed."
        )

    def invocation(self, index):
        return [call(URL + self.target, AMOUNTS[index % len(AMOUNTS)]), pause(catalogue.SKEW_SECONDS)]

    def success(self, index):
        return receipt(index, after=index % 2, chunked=index % 3 == 2)

    def case(self, *story):
        plain, answer = super().case(*story), Ledger().answer
        server = [step if step in catalogue.NOT_CONNECTED else partial(answer, step) for step in plain.server]
        return case(server=server, calls=plain.calls)


POLICY = Payment(attempts=5, statuses=(409, 429, 502, 503, 504), method="POST", target="/payments?shop=7")
STATUSES, NETWORK = catalogue.errors(POLICY.statuses), [*catalogue.NOT_CONNECTED, *LOST]
IN_FLIGHT, BUSY = error(409), error(503)


@check(cases=POLICY.cases(*[[]] * len(AMOUNTS)), see=KEYS)
def pays(run):
    """Sends the payment with a key, and returns its id."""
    POLICY.judge(run)


@check(cases=[POLICY.case([reset()]), *POLICY.in_turn(LOST)], see=KEYS)
def charges_once(run):
    """Charges once when the response is lost."""
    POLICY.judge(run)


@check(cases=POLICY.cases(catalogue.NOT_CONNECTED, [BUSY, *catalogue.NOT_CONNECTED, silence()]), see=LOOP)
def retries_network_faults(run):
    """Retries network faults."""
    POLICY.judge(run)


@check(cases=POLICY.cases([silence(), IN_FLIGHT], [reset(), *[IN_FLIGHT] * 3]), see=STILL_RUNNING)
def outlasts_a_charge_in_flight(run):
    """Retries while the first attempt is still running."""
    POLICY.judge(run)


PAGES = [catalogue.error_page(status, after=1) for status in POLICY.statuses]


@check(cases=POLICY.in_turn([step for page in PAGES for step in (page, silence())]), see=LOOP)
def retries_passing_statuses(run):
    """Retries 409, 429, 502, 503 and 504."""
    POLICY.judge(run)


@check(
    cases=POLICY.cases(
        *zip(POLICY.permanent_errors),
        *([fault, error(status)] for fault in (reset(), BUSY) for status in (400, 408, 422, 500)),
        [error(500, retry_after=1)],
        [silence(), IN_FLIGHT, error(422)],
        [error(429), reset(), error(502), error(402)],
        together=40,
    ),
    see=LOOP,
)
def raises_at_once_on_other_statuses(run):
    """Stops at once on other statuses."""
    POLICY.judge(run)


@check(
    cases=POLICY.cases(
        STATUSES,
        [error(429, retry_after=1)] * 5,
        [reset(), BUSY, silence(), IN_FLIGHT, IN_FLIGHT],
        [error(502), NETWORK[0], error(429), error(504), CUT[0]],
    ),
    see=ATTEMPTS,
)
def gives_up_after_five_attempts(run):
    """Stops after five attempts."""
    POLICY.judge(run)


@check(
    cases=[*POLICY.cases([], [], [], []), *POLICY.cases([error(402)], [])],
    clients=2,
    see=NEW_KEY,
)
def makes_a_new_key_for_every_call(run):
    """Makes a new key for every call."""
    POLICY.judge(run)


@check(cases=POLICY.repeating(NETWORK, calls=2), see=GROWTH)
def backs_off_after_network_faults(run):
    """Waits longer after each network fault."""
    POLICY.judge(run)
    rules.keeps_growing(run)


@check(cases=POLICY.repeating(STATUSES, calls=2), see=GROWTH)
def waits_grow_despite_jitter(run):
    """Waits longer after each retried status."""
    POLICY.judge(run)
    rules.keeps_growing(run)


@check(cases=[POLICY.case([BUSY] * 5, [BUSY] * 5, *[[BUSY] * 4] * 4)], see=GROWTH)
def waits_grow_in_later_calls(run):
    """Makes the waits grow in later calls too."""
    POLICY.judge(run)
    rules.keeps_growing(run, skip=2)


@check(cases=POLICY.cases([BUSY, CUT[0]], [error(402)]), languages=["go"], see="go-making-requests#close-the-body")
def closes_every_body(run):
    """Closes every response body."""
    POLICY.judge(run)
    rules.closes_bodies(run)


@check(cases=POLICY.in_turn(chance("order").sample([*NETWORK, *STATUSES], 8)), hidden=True, see=KEYS)
def starts_afresh_on_every_call(run):
    """Handles faults in any order, whatever happened in earlier calls."""
    POLICY.judge(run)
