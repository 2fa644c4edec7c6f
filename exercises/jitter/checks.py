from graders import RetryPolicy, by_language, catalogue, chance, check, reply, rules

JITTER = by_language(python="backoff-and-jitter#jitter", go="go-errors-and-retries#backoff-and-jitter")
WORTH_RETRYING = by_language(
    python="errors-and-retries#what-is-worth-retrying", go="go-errors-and-retries#what-is-worth-retrying"
)


class Jitter(RetryPolicy):
    def judge_wait(self, made, retry):
        super().judge_wait(made, retry)
        rules.waits_at_most(retry, 45, "Limit each wait with a cap of 30 s.")
        rules.at_most_triples(made, retry)


POLICY = Jitter(attempts=8, statuses=(408, 429, 500, 502, 503, 504))
BUSY = catalogue.error(503)


def reaches_the_cap(run):
    crowd = [*run.earlier, *run.clients]
    if (longest := max(wait for client in crowd for wait in client.waits)) > 20:
        return
    if len(crowd) < 60:
        raise rules.Doubt
    rules.fail(
        f"In eight attempts, none of {len(crowd)} clients waited more than {rules.number(longest)} s. "
        "Keep doubling until the wait reaches the cap of 30 s.",
        run.attempts[-1],
    )


def stays_under_the_limit(run):
    """Waits that come near 45 s may pass it now and then, so those get a larger crowd."""
    crowd = [*run.earlier, *run.clients]
    if len(crowd) < 80 and any(wait > 40 for client in crowd for wait in client.waits):
        raise rules.Doubt


def keeps_its_spread(run):
    """Jitter that the cap erases shows as a crowd that starts apart and ends on one value."""
    first, last = ({client.waits[index] for client in run.clients} for index in (0, -1))
    if len(first) > 1 and len(last) == 1:
        rules.fail(
            f"The first waits differed, but before attempt 8 all {len(run.clients)} clients waited "
            f"{rules.number(run.waits[-1])} s. The cap has removed the jitter. "
            "Apply the cap first, and the randomness second.",
            run.attempts[-1],
        )


@check(
    cases=[
        *POLICY.cases([BUSY, BUSY], [*[catalogue.error(503, after=1)] * 7, reply(json=0)], [BUSY] * 8, [BUSY], [BUSY]),
        *POLICY.cases(*zip(catalogue.json_replies())),
    ],
    see=JITTER,
)
def still_recovers(run):
    POLICY.judge(run)


@check(cases=POLICY.repeating([BUSY]), clients=20, see=JITTER)
def spreads_a_crowd(run):
    """Clients wait for different times at every retry, also at the cap."""
    POLICY.judge(run)
    keeps_its_spread(run)
    rules.spreads(run)
    rules.doubles(run)
    reaches_the_cap(run)
    stays_under_the_limit(run)


@check(cases=POLICY.repeating(catalogue.errors((429, 408, 500, 502, 504))), see=JITTER)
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
    cases=POLICY.cases(
        *([*POLICY.faults[: 3 * n : 3], error] for n, error in enumerate(POLICY.permanent_errors[:4], 1)),
        *zip(POLICY.permanent_errors),
    ),
    see=WORTH_RETRYING,
)
def still_stops_at_a_permanent_error(run):
    POLICY.judge(run)


@check(
    cases=POLICY.cases([BUSY, catalogue.INCOMPLETE[0]], [catalogue.error(404)]),
    languages=["go"],
    see="go-making-requests#close-the-body",
)
def closes_every_body(run):
    POLICY.judge(run)
    rules.closes_bodies(run)


@check(cases=POLICY.cases(*(chance(label).sample(POLICY.faults, 8) for label in "ab")), hidden=True, see=JITTER)
def spreads_a_crowd_after_any_fault(run):
    """Handles faults in any order, and keeps no state between calls."""
    POLICY.judge(run)
