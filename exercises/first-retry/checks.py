from graders import RetryPolicy, by_language, catalogue, chance, check, reply, rules

LOOP = by_language(python="errors-and-retries#the-loop", go="go-errors-and-retries#the-loop")
NETWORK = by_language(python="errors-and-retries#network-faults", go="go-errors-and-retries#what-is-worth-retrying")
STATUSES = by_language(
    python="errors-and-retries#what-is-worth-retrying", go="go-errors-and-retries#what-is-worth-retrying"
)
DECODING = by_language(python="decoding-json", go="go-decoding-json")


class FirstRetry(RetryPolicy):
    def judge_giving_up(self, made, stop):
        if stop == "limit" and made.attempts[-1].outcome == "response":
            advice = by_language(
                python="Raise the last attempt's error, or attach it to your own error with `raise … from`.",
                go="Return the last attempt's error, or wrap it with `%w`.",
            )
            rules.reports_status(made, advice)
        rules.raises(made)


POLICY = FirstRetry(attempts=3, statuses=(408, 429, 500, 502, 503, 504))
BUSY = catalogue.error(503)
UNLIKE = [BUSY, catalogue.BREAKS[0], reply(429, after=1), catalogue.SILENCES[0]]


@check(cases=POLICY.cases([BUSY], [], [BUSY, BUSY], together=1), see=LOOP)
def retries_a_503(run):
    POLICY.judge(run)


@check(cases=POLICY.on_every_attempt(catalogue.SILENCES), see=NETWORK)
def times_out_on_a_silent_server(run):
    POLICY.judge(run)


@check(cases=POLICY.on_every_attempt(catalogue.BREAKS), see=NETWORK)
def retries_network_faults(run):
    POLICY.judge(run)


@check(cases=POLICY.on_every_attempt(catalogue.errors(POLICY.statuses)), see=STATUSES)
def retries_passing_statuses(run):
    """Retries 408, 429, 500, 502, 503 and 504."""
    POLICY.judge(run)


@check(cases=POLICY.ending_with(POLICY.permanent_errors), see=STATUSES)
def raises_at_once_on_other_statuses(run):
    """Stops at once on other statuses."""
    POLICY.judge(run)


@check(cases=[*POLICY.on_every_attempt(UNLIKE), *POLICY.repeating(UNLIKE)], see=LOOP)
def gives_up_after_three_attempts(run):
    POLICY.judge(run)


@check(cases=POLICY.ending_with(catalogue.json_replies(), everywhere=2), see=DECODING)
def returns_any_json(run):
    """Returns any JSON, on any attempt."""
    POLICY.judge(run)


@check(
    cases=POLICY.cases([BUSY, catalogue.INCOMPLETE[0]], [catalogue.error(404)]),
    languages=["go"],
    see="go-making-requests#close-the-body",
)
def closes_every_body(run):
    POLICY.judge(run)
    rules.closes_bodies(run)


@check(cases=POLICY.in_turn(chance("order").sample(POLICY.faults, 6)), hidden=True, see=LOOP)
def starts_afresh_on_every_call(run):
    """Handles faults in any order, and keeps no state between calls."""
    POLICY.judge(run)
