import json
from functools import partial
from math import ceil

from graders import (
    bad_certificate,
    call,
    case,
    catalogue,
    check,
    clock_jump,
    corrupt_record,
    cut,
    dns_failure,
    generate,
    pause,
    reply,
    reset,
    rules,
    silence,
    stall,
    stall_handshake,
    together,
)

RECORDED_WITHIN, MARGIN, PATIENCE, SLACK = 60, 5, 8, 0.01
OUTCOMES = {201: "paid", 402: "failed"}
AMOUNTS = (500, 500, 1, 1999, 2**53 + 1)
LOOK_UP, NOT_FOUND = "when-you-cannot-know#ask-what-happened", "when-you-cannot-know#not-found-is-not-proof"

CREATED, DECLINED, MISSING = reply(201, json={}), reply(402, json={}), reply(404, json={"error": "not found"})
PAID, FAILED, PENDING = (reply(json={"status": status}) for status in ("paid", "failed", "pending"))
SLOWLY_PAID = reply(json={"status": "paid"}, after=PATIENCE, chunked=True)
FOUND = {PAID.body: "paid", FAILED.body: "failed"}


def judge(run):
    for made in run.calls:
        rules.times_out(made, within=10)
        rules.is_patient(made, seconds=PATIENCE)
        post, *lookups = from_the_post(made)
        for before, lookup in zip([post, *lookups], lookups, strict=False):
            judge_lookup(made, post, before, lookup)
        judge_ending(made, post, made.attempts[-1])


def from_the_post(made):
    """The attempts from the POST on. A connection that was never made may be tried again."""
    if not made.attempts:
        rules.sends(made, "POST")
    post = next((request for request in made.requests if request.method == "POST"), made.attempts[0])
    if post.method:
        _, reference, amount = made.args
        payment, first = {"reference": reference, "amount": amount}, made.requests[0]
        with rules.about(first):
            assert (first.method, first.target) == ("POST", "/payments"), (
                f"The first request was {first.method} {first.target}. Begin with POST /payments."
            )
            body = post.body[:120].decode(errors="replace")
            assert post.json == payment, f"The body of the POST was “{body}”. Send {json.dumps(payment)} as JSON."
    return made.attempts[made.attempts.index(post) :]


def proof(post, attempt):
    """The outcome that this attempt proves, if any, and whether the code may still ask again."""
    is_whole, asked_after = attempt.outcome == "response", attempt.at - post.ended
    if attempt is post:
        return OUTCOMES.get(post.status), not is_whole
    if attempt.status == 404 and asked_after > RECORDED_WITHIN - SLACK:
        return "failed", asked_after < RECORDED_WITHIN + MARGIN + SLACK
    return FOUND.get(attempt.step.body) if is_whole and attempt.status == 200 else None, False


def judge_lookup(made, post, before, lookup):
    target, wait = f"/payments/{made.args[1]}", lookup.at - before.ended
    outcome, may_ask_again = proof(post, before)
    with rules.about(lookup):
        assert lookup.method != "POST", (
            f"You sent the payment again after {rules.fault(before)}. The bank may take the money twice."
        )
        assert not outcome or may_ask_again, (
            f"You asked again after {rules.fault(before)}, which had already proved the outcome. Return {outcome!r}."
        )
        assert not lookup.method or (lookup.method, lookup.target) == ("GET", target), (
            f"You sent {lookup.method} {lookup.target}. Look the payment up with GET {target}."
        )
        assert wait < 15 + SLACK, f"You waited {rules.number(wait)} s before this lookup. Wait at most 15 s."
        assert before is post or wait > 5 - SLACK, (
            f"This lookup started {rules.number(wait)} s after the last one ended. Wait at least 5 s."
        )
        assert lookup.at - post.ended < 150, "You were still asking 150 s after the POST ended. Give up at about 120 s."


def judge_ending(made, post, last):
    outcome, may_ask_again = proof(post, last)
    if not post.method and made.result == "failed":
        return
    if outcome and not (may_ask_again and made.result == "unknown" and last is not post):
        rules.returns(made, outcome, f"The last request met {rules.fault(last)}, which proves this outcome.")
        rules.no_final_wait(made)
        return
    if made.error:
        rules.fail(f"The last request met {rules.fault(last)}. Do not raise an exception. Look the payment up.", last)
    spent = made.ended - post.ended
    if made.result != "unknown":
        rules.fail(f"You returned {made.result!r} without proof. {why_unproved(post, last)}", last)
    with rules.about(made):
        assert 100 - SLACK < spent < 150 + SLACK, (
            f"You gave up {rules.number(spent)} s after the POST ended. Keep asking for about 120 s, and then stop."
        )
        assert made.final_wait < 15 + SLACK, (
            f"You asked nothing in the last {rules.number(made.final_wait)} s. Keep asking until you give up."
        )


def why_unproved(post, last):
    if last is post:
        return f"The POST met {rules.fault(post)}, so its outcome is unknown. Look the payment up."
    if last.status == 404:
        asked_after = rules.number(last.at - post.ended)
        return f"The lookup that got a 404 started {asked_after} s after the POST ended. The bank may need 60 s."
    if last.status == 200 and last.outcome == "response":
        body = last.step.body.decode(errors="replace")
        return f"The body of the last lookup was “{body}”, which does not give that outcome."
    return f"The last lookup met {rules.fault(last)}, which says nothing about the payment."


class Bank:
    """Answers the POST with `post`. Lookups get 404 for `until` seconds, then the `late` steps. The last repeats.

    Each 404 is delayed so that a lookup starts just at `until`, however long the code waits between lookups.
    """

    def __init__(self, post, *late, until=0):
        self.step, self.late, self.until = post, list(late or [MISSING]), until
        self.post = self.previous = None

    def __call__(self, request):
        previous, self.previous = self.previous, request
        if request.method == "POST":
            self.post = request
            return self.step
        if not self.post:
            return MISSING
        left, wait = self.post.ended + self.until - request.at, request.at - previous.ended
        if not self.until or left < -SLACK:
            return self.late.pop(0) if len(self.late) > 1 else self.late[0]
        delay = left / ceil(left / (wait + PATIENCE)) - wait if left > wait else PATIENCE
        return reply(404, after=min(max(delay, 0), PATIENCE))


def payments(*scripts, beside=None):
    """A call for each script. Each has its own host, so that it meets its own steps however many requests it makes."""
    hosts = {f"bank{index}.example.test": list(script) for index, script in enumerate(scripts, 1)}
    calls = [
        call(f"https://{host}/payments", f"Ref{catalogue.unguessable(host):x}", AMOUNTS[index % len(AMOUNTS)])
        for index, host in enumerate(hosts)
    ]
    return case(server=hosts or MISSING, calls=together(calls, beside) if beside else calls)


def each(*scripts):
    return generate(payments, [map(tuple, scripts)])


def in_threes(steps):
    return [steps[start : start + 3] for start in range(0, len(steps), 3)]


ODD_BODIES = [{}, {"body": catalogue.NOT_JSON[-1]}, {"json": {"status": "pending"}, "after": PATIENCE}]
UNSENT = [*catalogue.NOT_CONNECTED, dns_failure(), stall_handshake(), bad_certificate(then=PENDING)]
BROKEN = [*catalogue.UNANSWERED, corrupt_record()]
ERRORS = [*catalogue.errors((400, 401, 403, 408, 409, 410, 422, 500, 501, 502, 504))]
ERRORS += [catalogue.error(429, retry_after=60), catalogue.error(503, retry_after=1), catalogue.undecodable(500)]
MISLEADING = [reply(500, json={"status": "failed"}), reply(202, json={"status": "paid"}), reply(204)]
USELESS = [*BROKEN, cut(PAID), stall(PAID), *ERRORS, *MISLEADING, reply(402), reply(201), PENDING]
USELESS += [reply(body=catalogue.NOT_JSON[-1]), *(reply(json=body) for body in (None, [], {}, {"status": "unpaid"}))]
USELESS += [
    *(reply(json=body) for body in ({"status": ["paid"]}, {"status": "PAID"}, "paid")),
    catalogue.undecodable(200),
]
JUST_BEFORE, JUST_AFTER = RECORDED_WITHIN - 0.1, RECORDED_WITHIN + MARGIN + 0.1
# A right answer may ask 30 times for one payment, and a run has many payments.
payment_check = partial(check, max_requests=500)


@payment_check(cases=each(*([reply(status, **body)] for body in ODD_BODIES for status in OUTCOMES)), see=LOOK_UP)
def believes_a_clear_answer(run):
    """Returns at once after a 201 or a 402."""
    judge(run)


@payment_check(
    cases=each(
        *([fault, MISSING, PAID] for fault in (reset(), silence(), catalogue.error(500))),
        *(
            [fault, PAID]
            for fault in (*BROKEN, *ERRORS, *MISLEADING, MISSING, reply(200), cut(CREATED), stall(CREATED))
        ),
        *([fault, FAILED] for fault in (reset(), cut(DECLINED))),
        [reset(), PENDING, MISLEADING[1], FAILED],
    ),
    see=LOOK_UP,
)
def looks_up_an_unknown_outcome(run):
    judge(run)


@payment_check(
    cases=each(
        *([Bank(fault, PAID, until=JUST_BEFORE)] for fault in (silence(), reset(), reply(500, after=PATIENCE))),
        [Bank(catalogue.error(503), PENDING, PENDING, FAILED, until=JUST_BEFORE)],
    ),
    see=NOT_FOUND,
)
def waits_for_a_late_payment(run):
    """Does not believe a 404 too early."""
    judge(run)


@payment_check(
    cases=each(
        [Bank(silence(), until=JUST_AFTER)],
        [catalogue.error(500), catalogue.error_page(404)],
        [reset(), silence(), MISSING, catalogue.error(503), MISSING],
        *([fault, Bank(CREATED)] for fault in UNSENT),
    ),
    see=NOT_FOUND,
)
def fails_a_payment_that_never_arrived(run):
    """Returns "failed" for a payment that never arrived."""
    judge(run)


@payment_check(
    cases=each(
        *([reset(), *faults, PAID] for faults in in_threes([*USELESS[::3], *UNSENT])),
        [reset(), PENDING, SLOWLY_PAID],
        *([Bank(reset(), *faults, PAID, until=JUST_BEFORE)] for faults in in_threes(USELESS)),
    ),
    see=LOOK_UP,
)
def asks_again_after_a_useless_lookup(run):
    """Asks again when a lookup says nothing."""
    judge(run)


@payment_check(
    cases=each(
        *([reset(), step] for step in (PENDING, silence(), catalogue.error(500), UNSENT[1])),
        [reset(), MISSING, UNSENT[0]],
        [reset(), PAID],
    ),
    see=NOT_FOUND,
)
def gives_up_with_unknown(run):
    """Returns "unknown" after about 120 s."""
    judge(run)


@payment_check(
    cases=[payments([reset(), MISSING], beside=[pause(20), clock_jump(jump)]) for jump in (3600, -3600)],
    see="deadlines-and-cancellation#the-right-clock",
)
def ignores_the_wall_clock(run):
    """Keeps the right time when the wall clock is changed."""
    judge(run)
