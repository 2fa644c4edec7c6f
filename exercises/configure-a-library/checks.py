from dataclasses import replace

from graders import (
    URL,
    RetryPolicy,
    call,
    case,
    catalogue,
    chance,
    check,
    corrupt_record,
    dns_failure,
    refuse,
    reply,
    reset,
    rules,
    sequences,
    silence,
    stall_handshake,
)

STATUSES, BEFORE_THE_RESPONSE = (429, 502, 503, 504), [*catalogue.NOT_CONNECTED, *catalogue.UNANSWERED]
FAULTS, BUSY = [*catalogue.errors(STATUSES), *BEFORE_THE_RESPONSE], catalogue.error(503)
CORRUPT = corrupt_record()
ONCE_SENT = [*catalogue.errors(STATUSES), *catalogue.UNANSWERED, *catalogue.INCOMPLETE, CORRUPT]
SEE = "libraries-in-production#urllib3"


class Send(RetryPolicy):
    def invocation(self, index):
        return call(self.method, URL + self.target)

    def stop_after(self, step, number):
        if self.method == "POST" and step not in catalogue.NOT_CONNECTED:
            return super().stop_after(step, number) or "permanent"
        return super().stop_after(step, number)

    def judge_wait(self, made, retry):
        if retry.before.retry_after:  # any other wait may be 0, as long as the waits grow
            super().judge_wait(made, retry)


GET, PUT, DELETE, POST = (
    Send(method=method, attempts=5, statuses=STATUSES, longest_retry_after=60)
    for method in ("GET", "PUT", "DELETE", "POST")
)


def follows_the_policy(run):
    for made in run.calls:
        policy = replace(GET, method=made.args[0])
        if policy == POST and made.requests and (sent := made.requests[0]) is not made.attempts[-1]:
            advice = "The POST had already reached the server, so raise."
            if sent.step is CORRUPT:
                advice = f"{advice} With `urllib3.Retry`, set `other=0`."
            rules.fail(
                f"Your code tried a POST again after {rules.fault(sent)}. {advice}",
                made.attempts[made.attempts.index(sent) + 1],
            )
        # After these faults the code may try again or raise, so the number of attempts that it made is allowed.
        optional = catalogue.NOT_CONNECTED if policy == POST else (*catalogue.INCOMPLETE, CORRUPT)
        if made.attempts and made.attempts[-1].step in optional:
            policy = replace(policy, attempts=min(policy.attempts, len(made.attempts)))
        policy.judge(made)


def asks(status, seconds):
    return catalogue.error(status, retry_after=seconds)


@check(
    cases=[
        case(server=BUSY, calls=GET.invocation(0)),
        *GET.cases(*([fault] * 5 for fault in (*catalogue.BREAKS[:2], asks(429, 1))), [BUSY] * 4),
    ],
    see="libraries-in-production#stacked-retries",
)
def makes_five_attempts_in_all(run):
    """Makes five attempts in total."""
    follows_the_policy(run)


@check(
    cases=[
        *GET.on_every_attempt(FAULTS),
        *PUT.in_turn(FAULTS),
        *DELETE.in_turn(FAULTS),
        *GET.cases([dns_failure(temporary=True), stall_handshake()]),
        *GET.ending_with(catalogue.json_replies(), everywhere=0),
        *(each for fault in (*catalogue.INCOMPLETE, CORRUPT) for each in GET.cases([BUSY, *[fault] * 4])),
    ],
    see=SEE,
)
def retries_what_can_pass(run):
    """Retries temporary faults."""
    follows_the_policy(run)


@check(
    cases=[
        *GET.cases([asks(500, 1)], *([error] for error in GET.permanent_errors)),
        *PUT.cases([reply(409)], [BUSY, reply(500)], [*FAULTS[3:6], reply(408)]),
        *DELETE.cases([reply(404)], [catalogue.UNANSWERED[0], reply(404)]),
    ],
    see=SEE,
)
def raises_at_once_on_other_statuses(run):
    """Stops at once on other statuses."""
    follows_the_policy(run)


@check(
    cases=[
        *POST.cases([], [], [asks(429, 1)], [asks(503, 1)], [reply(500)], *([fault] for fault in ONCE_SENT)),
        *POST.repeating(catalogue.NOT_CONNECTED),
        *(each for fault in (BUSY, *catalogue.UNANSWERED) for each in POST.cases([catalogue.BREAKS[0], fault])),
        case(server=[BUSY, BUSY, BUSY, reply(json=1)], calls=[each.invocation(0) for each in (POST, GET)]),
        case(server=[reply(json=1), BUSY, reply(json=2)], calls=[each.invocation(0) for each in (GET, POST)]),
    ],
    see=SEE,
)
def never_sends_a_post_twice(run):
    """Never sends a POST twice."""
    follows_the_policy(run)


@check(
    cases=[
        *GET.repeating([BUSY]),
        *PUT.repeating([reset(), silence()]),
        *DELETE.repeating([refuse()]),
    ],
    see=SEE,
)
def backs_off(run):
    """Makes the waits grow."""
    follows_the_policy(run)
    if not any(run.waits):
        rules.fail("Your code did not wait before any retry. Only the first retry may be immediate.", run.attempts[2])
    rules.keeps_growing(run)


@check(
    cases=[
        *GET.on_every_attempt([asks(429, 7), asks(503, 9), catalogue.UNANSWERED[0]]),
        *PUT.cases([asks(503, 3), asks(429, 9)]),
        *DELETE.cases([asks(429, 3), asks(503, 9)]),
    ],
    see=SEE,
)
def honours_retry_after(run):
    """Waits as long as Retry-After asks."""
    follows_the_policy(run)


@check(
    cases=DELETE.cases(*sequences([*FAULTS[3:6], asks(429, chance().randint(2, 9))], length=4)), hidden=True, see=SEE
)
def handles_faults_in_any_order(run):
    """Handles faults in any order."""
    follows_the_policy(run)
