from itertools import cycle

from graders import RetryPolicy, by_language, case, catalogue, chance, check, http_date, reply, rules

LEAST = by_language(python="retry-after#the-least-wait", go="go-errors-and-retries#retry-after")
DATES = by_language(python="retry-after#dates", go="go-errors-and-retries#retry-after")
JUNK = by_language(python="retry-after#unreadable-values", go="go-errors-and-retries#retry-after")
TOO_LONG = by_language(python="retry-after#too-long", go="go-errors-and-retries#retry-after")
TIMEOUTS = by_language(
    python="timeouts-and-headers#connect-and-read", go="go-timeouts-and-headers#a-timeout-for-the-client"
)
CLOSING = by_language(python="making-requests#closing", go="go-making-requests#close-the-body")


class Obedient(RetryPolicy):
    def judge_wait(self, made, retry):
        super().judge_wait(made, retry)
        if asked := retry.before.retry_after:
            rules.waits_at_most(retry, 2 * asked + 10, "That is twice the time asked, plus 10 s.")
        else:
            rules.waits_at_most(retry, 10, "That response had no usable Retry-After, so choose a short wait yourself.")


POLICY = Obedient(attempts=3, statuses=(429, 503), network_faults=False, longest_retry_after=60)
PAST = [http_date(-5, form) for form in catalogue.DATE_FORMS]
STATUSES = cycle((429, 503, 503, 429, 503))


def asks(value, after=0):
    return catalogue.error(next(STATUSES), retry_after=value, after=after)


def before_both_retries(*values, after=0):
    """Each value comes on a first and on a second attempt, and after another value."""
    return POLICY.cases(
        *([asks(a, after), asks(b, after)] for a, b in zip(values, [*values[1:], values[0]], strict=True))
    )


@check(
    cases=[
        *before_both_retries(7, 60, 1, 45, "009", 59, after=1),
        *POLICY.cases([reply(429, headers={"retry-after": 30}), reply(503, headers={"RETRY-AFTER": 40})]),
    ],
    see=LEAST,
)
def waits_the_seconds_asked(run):
    POLICY.judge(run)


@check(
    cases=before_both_retries(*(http_date(s, form) for s in (20, 3, 58) for form in catalogue.DATE_FORMS), after=0.4),
    see=DATES,
)
def waits_until_the_date(run):
    POLICY.judge(run)


@check(
    cases=before_both_retries(None, 0, *catalogue.JUNK_RETRY_AFTER, *catalogue.RARE_RETRY_AFTER, *PAST),
    see=JUNK,
)
def ignores_junk(run):
    """Chooses its own wait when Retry-After is missing or unusable."""
    POLICY.judge(run)


# Every kind of header follows a long wait, so that one which is carried over shows, in one call or into the next.
@check(
    cases=POLICY.cases(
        *(
            script
            for value in (None, "soon", 0, PAST[0], 2)
            for script in ([asks(50), asks(value)], [asks(http_date(50))], [asks(value)])
        )
    ),
    see=LEAST,
)
def forgets_an_old_retry_after(run):
    """Uses a Retry-After for one wait only."""
    POLICY.judge(run)


@check(
    cases=POLICY.cases(
        *(
            script
            for value in (3600, 10**20, *catalogue.LONG_RETRY_AFTER)
            for script in ([asks(value)], [asks(None), asks(value)])
        ),
        [asks(None)],
    ),
    see=TOO_LONG,
)
def refuses_to_wait_too_long(run):
    POLICY.judge(run)


@check(
    cases=[
        *POLICY.cases(
            *([catalogue.error(status, retry_after=value)] * 3 for status in (503, 429) for value in (5, None)),
            *([asks(30), asks(40), asks(value)] for value in (http_date(9), "soon", 61)),
            [reply(503), reply(429), reply(json=0)],
        ),
        *POLICY.ending_with([catalogue.error(status, retry_after=5) for status in (403, 500, 413, 408, 502, 504)]),
        *POLICY.ending_with([*POLICY.permanent_errors, *catalogue.json_replies()], everywhere=0),
    ],
    see=LEAST,
)
def still_gives_up(run):
    """Still stops after three attempts, or at an error that it must not retry."""
    POLICY.judge(run)


@check(
    cases=[
        case(server=[*[asks(50)] * before, fault, POLICY.success(0)])
        for before in range(3)
        for fault in catalogue.SILENCES
    ],
    see=TIMEOUTS,
)
def still_times_out(run):
    rules.times_out(run, within=10)


@check(
    cases=[
        POLICY.case([reply(status, body="Not now", headers=headers)] * 2)
        for status, headers in ((429, {"Retry-After": 1}), (503, {}))
    ],
    see=CLOSING,
)
def closes_discarded_responses(run):
    """Closes the responses that it does not use."""
    POLICY.judge(run)
    rules.closes_bodies(run)
    left = run.open_connections
    advice = by_language(
        python="Close each streamed response. Otherwise it keeps its connection open.",
        go="Use one Transport for all attempts, because each Transport keeps its own connections open.",
    )
    assert left <= 1, f"Your code left {rules.count(left, 'connection')} open. {advice}"


def any_wait(draw):
    seconds = draw.randint(3, 58)
    return asks(draw.choice([seconds, http_date(seconds, draw.choice(catalogue.DATE_FORMS))]))


@check(cases=POLICY.in_turn([any_wait(chance(str(n))) for n in range(8)]), hidden=True, see=LEAST)
def obeys_any_wait(run):
    POLICY.judge(run)
