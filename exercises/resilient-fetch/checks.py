from graders import (
    RetryPolicy,
    by_language,
    catalogue,
    chance,
    check,
    http_date,
    refuse,
    reply,
    reset,
    rules,
    silence,
    stall_connect,
)

RETRY = by_language(
    python="errors-and-retries#what-is-worth-retrying", go="go-errors-and-retries#what-is-worth-retrying"
)
LOOP = by_language(python="errors-and-retries#the-loop", go="go-errors-and-retries#the-loop")
JITTER = by_language(python="backoff-and-jitter#jitter", go="go-errors-and-retries#backoff-and-jitter")
LEAST = by_language(python="retry-after#the-least-wait", go="go-errors-and-retries#retry-after")
DECODING = by_language(python="decoding-json", go="go-decoding-json")
TIMEOUTS = by_language(
    python="timeouts-and-headers#connect-and-read", go="go-timeouts-and-headers#a-timeout-for-the-client"
)
FAULTS = by_language(python="errors-and-retries#network-faults", go="go-errors-and-retries#what-is-worth-retrying")
NOT_JSON = by_language(python="decoding-json#when-the-body-is-not-json", go="go-decoding-json#check-read-then-decode")
JUNK = by_language(python="retry-after#unreadable-values", go="go-errors-and-retries#retry-after")
TOO_LONG = by_language(python="retry-after#too-long", go="go-errors-and-retries#retry-after")

error = catalogue.error


class Resilient(RetryPolicy):
    def judge_wait(self, made, retry):
        super().judge_wait(made, retry)
        rules.at_most_triples(made, retry)


POLICY = Resilient(attempts=5, statuses=(408, 429, 500, 502, 503, 504), longest_retry_after=60)
STATUSES, BUSY = catalogue.errors(POLICY.statuses), error(503)
DATES = [http_date(seconds, form) for seconds, form in zip((20, 58, 40), catalogue.DATE_FORMS, strict=True)]


def asking(*values):
    """The retried statuses in turn, each with one of these as its Retry-After."""
    return [error(POLICY.statuses[n % 6], retry_after=value) for n, value in enumerate(values)]


@check(cases=POLICY.cases([], [], *zip(catalogue.json_replies()), together=20), see=DECODING)
def returns_the_json(run):
    """Returns the JSON of a 200."""
    POLICY.judge(run)


@check(
    cases=POLICY.cases(catalogue.SILENCES, [error(429), silence(), reset(), BUSY, stall_connect()]),
    see=TIMEOUTS,
)
def times_out_on_a_silent_server(run):
    POLICY.judge(run)


@check(
    cases=POLICY.cases([*catalogue.BREAKS[:4], reply(json=0)], catalogue.BREAKS[4:]),
    see=FAULTS,
)
def retries_network_faults(run):
    POLICY.judge(run)


@check(cases=POLICY.in_turn([catalogue.error_page(status, after=1) for status in POLICY.statuses]), see=RETRY)
def retries_passing_statuses(run):
    """Retries 408, 429, 500, 502, 503 and 504."""
    POLICY.judge(run)


@check(
    cases=POLICY.cases(
        *zip(POLICY.permanent_errors),
        *([error(status, retry_after=2)] for status in (403, 413, 501)),
        [BUSY, error(404)],
        [reset(), error(429), error(501)],
        [error(500), refuse(), silence(), error(400)],
        [BUSY],
        together=70,
    ),
    see=RETRY,
)
def raises_at_once_on_other_statuses(run):
    """Stops at once on other statuses."""
    POLICY.judge(run)


@check(
    cases=POLICY.cases(
        *([reply(body=body)] for body in (*catalogue.NOT_JSON, b"404 page not found")),
        [reply(body='{"stock": ', headers={"Content-Type": "application/json"})],
        *([fault, reply(body="OK")] for fault in (BUSY, reset())),
    ),
    see=NOT_JSON,
)
def raises_at_once_on_a_bad_body(run):
    """Stops at once on a complete 200 that is not JSON."""
    POLICY.judge(run)


@check(
    cases=POLICY.cases(
        [error(500), reset(), error(408), stall_connect(), error(502)],
        [refuse(), error(429), catalogue.INCOMPLETE[0], BUSY, silence()],
        [BUSY],
    ),
    see=LOOP,
)
def gives_up_after_five_attempts(run):
    POLICY.judge(run)


@check(
    cases=[
        *POLICY.in_turn([*asking(7, 60, 20, 45, 30, 9, 0, *DATES), reset(), reply(429, headers={"retry-after": 50})]),
        *POLICY.cases([error(429, retry_after=30), silence(), stall_connect()]),
    ],
    see=LEAST,
)
def honours_retry_after(run):
    """Waits as long as Retry-After asks."""
    POLICY.judge(run)


@check(cases=POLICY.cases([error(429, retry_after=60)] * 5, [reset(), *asking(*DATES, http_date(2))]), see=LOOP)
def counts_attempts_under_retry_after(run):
    """Stops after five attempts, even when the server sends Retry-After."""
    POLICY.judge(run)


@check(
    cases=[
        POLICY.case(*([error(429, retry_after=asked), then] for asked in (23, 47)))
        for then in (reset(), BUSY, error(429, retry_after="soon"))
    ],
    see=LEAST,
)
def forgets_an_old_retry_after(run):
    """Uses a Retry-After for one wait only."""
    POLICY.judge(run)
    # A backoff may grow from its longest wait so far, so only waits that keep to both headers, every time, are a fault.
    calls = [made for client in (run, *run.earlier) for made in client.calls if len(made.waits) == 2]
    if all(0 <= made.waits[1] - made.attempts[0].retry_after <= made.attempts[0].retry_after / 2 + 4 for made in calls):
        if len(calls) < 20:
            raise rules.Doubt
        _, second, third = run.calls[-1].attempts
        rules.fail(
            f"A 429 asked for a wait of 47 s. The next attempt got {rules.fault(second)}, with no usable Retry-After. "
            f"But your code then waited {rules.number(run.waits[-1])} s. Use a Retry-After for one wait only.",
            third,
        )


@check(cases=POLICY.in_turn(asking(*catalogue.JUNK_RETRY_AFTER)), see=JUNK)
def ignores_junk_retry_after(run):
    """Ignores an unreadable or negative Retry-After."""
    POLICY.judge(run)


@check(
    cases=POLICY.cases(
        *zip(asking(*[61] * 6, *catalogue.LONG_RETRY_AFTER[1:])),
        [reset(), error(429, retry_after=3600)],
        [reset(), error(503, retry_after=2), error(500), error(503, retry_after=120)],
        together=20,
    ),
    see=TOO_LONG,
)
def refuses_to_wait_too_long(run):
    """Stops at once if Retry-After asks for more than 60 s."""
    POLICY.judge(run)


@check(cases=[POLICY.case([BUSY, refuse()])], clients=4, see=JITTER)
def spreads_a_crowd(run):
    """Clients that fail together retry at different times."""
    POLICY.judge(run)
    rules.spreads(run)


@check(cases=POLICY.repeating([*STATUSES, error(503, retry_after="soon")]), see=JITTER)
def backs_off_after_every_status(run):
    """Waits double and are random after every retried status."""
    POLICY.judge(run)
    rules.backs_off(run)


@check(cases=POLICY.repeating(catalogue.DISTINCT_FAULTS), see=JITTER)
def backs_off_after_every_network_fault(run):
    """Waits double and are random after every network fault."""
    POLICY.judge(run)
    rules.backs_off(run)


@check(
    cases=POLICY.cases([BUSY, catalogue.INCOMPLETE[0]], [catalogue.error(404)]),
    languages=["go"],
    see="go-making-requests#close-the-body",
)
def closes_every_body(run):
    POLICY.judge(run)
    rules.closes_bodies(run)


SHUFFLED = chance("order").sample([*POLICY.faults, error(429, retry_after=chance().randint(10, 50))], 8)


@check(cases=POLICY.in_turn(SHUFFLED), hidden=True, see=LOOP)
def starts_afresh_on_every_call(run):
    """Handles faults in any order, and keeps no state between calls."""
    POLICY.judge(run)
