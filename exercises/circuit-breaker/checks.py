import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf

from graders import (
    URL,
    RetryPolicy,
    Step,
    by_language,
    call,
    case,
    catalogue,
    chance,
    check,
    clock_jump,
    generate,
    method,
    pause,
    reply,
    reset,
    rules,
    sequences,
    together,
)

STATES = by_language(python="breakers-and-budgets#three-states", go="go-errors-and-retries#a-circuit-breaker")
PROBE = by_language(python="breakers-and-budgets#one-probe", go="go-errors-and-retries#a-circuit-breaker")
WHAT_COUNTS = by_language(
    python="breakers-and-budgets#what-counts-as-a-failure", go="go-errors-and-retries#a-circuit-breaker"
)

GET, OPEN = by_language(python=("get()", "CircuitOpen"), go=("Get()", "ErrCircuitOpen"))


class OneAttempt(RetryPolicy):
    def judge_answer(self, made, answer):
        with suppress(ValueError):  # the task does not say how a call ends if the body is not JSON
            rules.returns(made, json.loads(answer.body))


POLICY = OneAttempt(attempts=1, statuses=catalogue.ERROR_STATUSES)
OK, SLOW_OK, DOWN, MISSING = POLICY.success(0), POLICY.success(1), catalogue.error(503), catalogue.error(404)
FAILURES = [*catalogue.NETWORK_FAULTS, *catalogue.errors(status for status in POLICY.statuses if status >= 500)]
CLIENT_ERRORS = catalogue.errors(status for status in POLICY.statuses if status < 500)
ODD_ANSWERS = [reply(204), reply(304), reply(body=catalogue.NOT_JSON[0]), *catalogue.json_replies()]


@dataclass(frozen=True)
class Breaker:
    threshold: int
    cooldown: float
    failures: int = 0
    opened_at: float = -inf  # when it last opened
    probe: object = None  # the call that is running as the probe
    counted: object = field(default=None, compare=False)  # the last call whose result counted
    ignored: object = field(default=None, compare=False)  # a later one whose result came too late

    @property
    def is_closed(self):
        return self.failures < self.threshold

    def admits(self, made):
        return self.is_closed or (not self.probe and made.at >= self.opened_at + self.cooldown)

    def after_start(self, made):
        return replace(self, probe=made) if made.attempts and not self.is_closed else self

    def after_end(self, made):
        """Every state that the task allows."""
        attempt = made.attempts[0]
        failures = self.failures + 1 if attempt.outcome != "response" or attempt.status >= 500 else 0
        opened_at = made.ended if failures >= self.threshold else self.opened_at
        counted = replace(self, failures=failures, opened_at=opened_at, probe=None, counted=made, ignored=None)
        if made.at >= self.opened_at:
            return [counted]
        return [self, counted] if self.is_closed else [replace(self, ignored=made)]

    def describe(self):
        facts = self.describe_count()
        if self.ignored:
            late = self.ignored.number
            return f"{facts} Call {late} was sent before the breaker opened, so its result must change nothing."
        return facts

    def describe_count(self):
        if self.probe:
            return f"Call {self.probe.number} was still running, and only one probe may run at a time."
        if not self.counted:
            return "No call had failed."
        last, attempt = self.counted, self.counted.attempts[0]
        count = (
            f"Call {last.number} ended at {rules.number(last.ended)} s with {rules.fault(attempt)}, "
            f"so the count of failures in a row should be {self.failures}. The `threshold` is {self.threshold}."
        )
        if self.is_closed:
            return count
        return f"{count} The cooldown should end at {rules.number(self.opened_at + self.cooldown)} s."


def follows_the_states(run, calls=None):
    """Takes the start and the end of every call in the order of time, since calls may overlap."""
    possible, owners, moments = {}, {}, []
    for order, made in enumerate(calls or run.calls):
        if made.name != "get":
            owner, possible[made] = made, [Breaker(*made.args)]
            continue
        owners[made] = owner
        moments += [(made.at, order, 0, made), *[(made.ended, order, 1, made)] * bool(made.attempts)]
    for _, _, is_end, made in sorted(moments):
        states = possible[owners[made]]
        if is_end:
            judge_sent(made)
            states[:] = dict.fromkeys(after for state in states for after in state.after_end(made))
        else:
            states[:] = [state.after_start(made) for state in judge_start(made, states)]


def judge_start(made, states):
    """The states that agree with whether the call was sent."""
    began = f"Call {made.number} of `{GET}` began at {rules.number(made.at)} s."
    facts = states[0].describe()
    agreeing = [state for state in states if state.admits(made) == bool(made.attempts)]
    if made.attempts:
        first = made.attempts[0]
        if not agreeing:
            rules.fail(f"{began} It tried to reach the server, but it should have been refused. {facts}", first)
        if held := round(first.at - made.at, 3):
            rules.fail(f"{began} It waited {rules.number(held)} s before it was sent. Send it at once.", first)
    elif not agreeing:
        rules.fail(f"{began} It sent nothing, but the breaker should have allowed it. {facts}", made)
    elif made.elapsed:
        rules.fail(f"{began} It was refused only after {rules.number(made.elapsed)} s. Refuse it at once.", made)
    else:
        rules.raises(made, OPEN)
    return agreeing


def judge_sent(made):
    if made.error and made.error.is_a(OPEN):
        rules.fail(
            f"Call {made.number} of `{GET}` was sent, and then ended with `{OPEN}`. Give the caller the real error.",
            made,
        )
    replace(POLICY, target=made.args[0].removeprefix(URL)).judge(made)


# In a story, a step stands for a call that is sent, and REFUSED for one that is not. They only make the scenario: the
# model judges whatever happens, so any part of a story is a story too.
REFUSED = "refused"


def get(index):
    """The URL differs from call to call, and the breaker must not."""
    return method("get", f"{URL}/{('stock', 'prices')[index % 2]}?item=tea")


def script(events):
    return [*(event for event in events if isinstance(event, Step)), OK]


def in_turn(*stories, threshold=3, cooldown=30):
    """Each call follows the end of the one before. Pauses and clock jumps may stand between them."""

    def build(*events):
        moves = [get(n) if isinstance(event, Step | str) else event for n, event in enumerate(events)]
        return case(server=script(events), calls=[call(threshold, cooldown), *moves])

    return generate(build, stories)


def steadily(*stories):
    """A call begins every 0.1 s, even if others are still running. Two failures open the breaker for 0.25 s."""

    def build(*events):
        lanes = ([pause(n / 10), get(n)] for n, _ in events)
        return case(server=script(event for _, event in events), calls=[call(2, 0.25), together(*lanes)])

    return generate(build, map(enumerate, stories))  # so a call keeps its time when those before it are dropped


TRIP = [DOWN] * 3


@check(
    cases=[
        *in_turn([SLOW_OK, *TRIP, REFUSED, REFUSED], [DOWN, pause(86_400), DOWN, pause(86_400), DOWN, REFUSED]),
        *in_turn([event for fault in FAILURES for event in (call(1, 30), fault, REFUSED)], threshold=1),
        *in_turn([*FAILURES[:12], REFUSED], threshold=12),
    ],
    see=STATES,
)
def opens_after_the_threshold(run):
    """Opens when the failures reach the threshold."""
    follows_the_states(run)


@check(cases=in_turn([DOWN, DOWN, OK, DOWN, OK, DOWN, DOWN, OK, *TRIP, REFUSED]), see=STATES)
def counts_only_failures_in_a_row(run):
    """Counts only failures in a row."""
    follows_the_states(run)


HEALTHY = [MISSING, reply(429), reply(408), *ODD_ANSWERS[:4]]


@check(
    cases=[
        *in_turn([*CLIENT_ERRORS, *ODD_ANSWERS, OK], threshold=1),
        *in_turn([*(event for step in HEALTHY for event in (DOWN, step)), DOWN, OK], threshold=2),
        *in_turn([DOWN, *(event for step in HEALTHY for event in (DOWN, pause(31), step, DOWN)), OK], threshold=2),
    ],
    see=WHAT_COUNTS,
)
def counts_only_real_failures(run):
    """Counts only network faults and 5xx responses."""
    follows_the_states(run)


def cooling(cooldown=30):
    return [REFUSED, pause(cooldown - 0.02), REFUSED, pause(0.04)]


@check(
    cases=[
        *in_turn([*TRIP, *cooling(), OK, DOWN, DOWN, OK, *TRIP, *cooling(), OK, *TRIP, pause(86_405), OK, OK]),
        *in_turn([catalogue.SILENCES[0], *cooling(90_000.5), OK, OK], threshold=1, cooldown=90_000.5),
        *in_turn([DOWN, pause(0.01), DOWN, pause(0.01), OK], threshold=1, cooldown=0),
    ],
    see=STATES,
)
def closes_after_a_good_probe(run):
    """Closes after a successful probe."""
    follows_the_states(run)


@check(
    cases=in_turn([*TRIP, pause(45), *(event for fault in FAILURES[:11] for event in (fault, *cooling())), OK, *TRIP]),
    see=PROBE,
)
def reopens_after_a_bad_probe(run):
    """Opens again after a failed probe."""
    follows_the_states(run)


# What a slow call can meet. No two of these times, nor any of them and a cooldown, end in the same digit.
def slow(seconds):
    return [reply(json=7, after=seconds), reply(503, after=seconds), reply(404, after=seconds), reset(after=seconds)]


OPENING = [DOWN, DOWN, REFUSED, REFUSED]


@check(
    cases=steadily(*([*OPENING, probe, *[REFUSED] * 4, *slow(0.22)[:1] * 3] for probe in slow(0.43))),
    see=PROBE,
)
def sends_one_probe_at_a_time(run):
    """Sends one probe at a time."""
    follows_the_states(run)


@check(
    cases=[
        case(server=[DOWN, SLOW_OK], calls=[call(1, 30), get(0), pause(31), together(get(0), get(0))]),
        # The second call comes at the instant when the probe fails. Whichever is first, that call is refused.
        case(server=[DOWN, slow(1)[1]], calls=[call(1, 30), get(0), pause(31), together(get(0), [pause(1), get(1)])]),
    ],
    see=PROBE,
)
def sends_one_probe_for_two_calls_at_once(run):
    """Sends only one probe when two calls begin together."""
    first, second = sorted(run.calls[2:], key=lambda made: (made.at, not made.attempts))
    if second.attempts and second.at == first.at:
        both = f"Calls {first.number} and {second.number} of `{GET}` began together, and both were sent as the probe."
        rules.fail(both, max(first.attempts[0], second.attempts[0], key=run.attempts.index))
    follows_the_states(run, [*run.calls[:2], first, second])


# The first call ends while the breaker is closed, open, ready for a probe, waiting for its probe, and past the probe.
LATE = [
    [slow(seconds)[late], *OPENING, slow(0.22)[probe], REFUSED, REFUSED, DOWN, DOWN, DOWN, OK]
    for seconds in (0.16, 0.26, 0.47, 0.56, 0.76)
    for late, probe in [(0, 1), (1, 0), *[(2, 1), (3, 1)] * (seconds in (0.26, 0.56))]
]
ANOTHER_BREAKER = [call(1, 30), together(get(0), [pause(0.1), call(1, 30)]), get(1)]
ENDING_TOGETHER = [call(1, 30), together(get(0), [pause(0.5), get(1)]), get(0)]  # In either order, it ends up open.


@check(
    cases=[
        *steadily(*LATE),
        case(server=[slow(0.2)[1], OK], calls=ANOTHER_BREAKER),
        case(server=[SLOW_OK, slow(0.5)[1], OK], calls=ENDING_TOGETHER),
    ],
    see=PROBE,
)
def ignores_late_results(run):
    """Ignores late results."""
    follows_the_states(run)


@check(
    cases=in_turn(
        *([*TRIP, clock_jump(jump), *cooling(), DOWN, clock_jump(jump), *cooling(), OK] for jump in (3600, -3600))
    ),
    see="deadlines-and-cancellation#the-right-clock",
)
def ignores_the_wall_clock(run):
    """Works when the wall clock changes."""
    follows_the_states(run)


MIXED = [DOWN, DOWN, OK, slow(0.13)[1], slow(0.36)[0], slow(0.57)[1], slow(0.94)[3]]


@check(cases=steadily(*sequences(MIXED, length=20)), see=PROBE)
def follows_the_states_in_any_order(run):
    """Follows the rules for any order of calls and results."""
    follows_the_states(run)


@check(
    cases=in_turn([DOWN, MISSING, catalogue.INCOMPLETE[0], OK]),
    languages=["go"],
    see="go-making-requests#close-the-body",
)
def closes_every_body(run):
    """Closes every response body."""
    follows_the_states(run)
    rules.closes_bodies(run)


LIMIT, REST = chance("threshold").randint(4, 9), chance("cooldown").randint(40, 300)
OUTAGE = chance("faults").choices(FAILURES, k=LIMIT)


@check(cases=in_turn([*OUTAGE, *cooling(REST), OK], threshold=LIMIT, cooldown=REST), hidden=True, see=STATES)
def follows_its_settings(run):
    """Works with any threshold and cooldown."""
    follows_the_states(run)
