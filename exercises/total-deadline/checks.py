from dataclasses import asdict

from graders import (
    URL,
    RetryPolicy,
    by_language,
    call,
    case,
    catalogue,
    chance,
    check,
    clock_jump,
    drip,
    pause,
    reply,
    rules,
    together,
)

ATTEMPTS = by_language(python="errors-and-retries#the-loop", go="go-errors-and-retries#the-loop")
WORTH_RETRYING = by_language(
    python="errors-and-retries#what-is-worth-retrying", go="go-errors-and-retries#what-is-worth-retrying"
)
NO_TIME = by_language(
    python="deadlines-and-cancellation#wait-only-if-there-is-time", go="go-errors-and-retries#waits-that-a-context-ends"
)
SLOW_ATTEMPT = by_language(
    python="deadlines-and-cancellation#interrupt-the-attempt", go="go-timeouts-and-headers#a-deadline-for-one-call"
)
DEADLINE = by_language(
    python="deadlines-and-cancellation#one-deadline-for-the-call", go="go-timeouts-and-headers#a-deadline-for-one-call"
)

SECONDS, LONGEST_WAIT, SLACK = 10.27, 2, 0.001
SAFETY_MARGIN = 0.25  # code may interrupt an attempt this long before its deadline
BUSY, SLOW_BUSY, LONG = catalogue.error(503), catalogue.error(503, after=1.9), reply(json=["tea"] * 50)
# No call has the time to read any of these to its end.
DRIPS = [drip(LONG, every=every) for every in (0.7, 4.9, 0.13)]
DRIPS += [drip(LONG, every=0.7, headers=True), drip(reply(503, body=LONG.body), every=0.7)]
TIMED_OUT = by_language(python="TimeoutError", go="context.DeadlineExceeded")
INTERRUPT = by_language(
    python="A read timeout limits only the wait for the next byte. Interrupt the attempt at the deadline.",
    go="Interrupt the attempt: give its request a context that ends at the deadline.",
)


def may_be_abandoned(made, retry):
    """An abandoned thread may keep reading until the call ends, so the wait after it cannot be measured."""
    before, started = retry.before, retry.attempt.at
    has_room = before.at + POLICY.patience + 0.5 - SLACK < started < before.ended + 0.5
    came_straight_after = started == before.ended != made.ended
    return before.step in DRIPS or (before.outcome == "timeout" and has_room and not came_straight_after)


class InTime(RetryPolicy):
    """For a call that gets its answer."""

    def invocation(self, index):
        return call(URL + self.target, 86_400.27)

    def stop_after(self, step, number):
        return None if step in DRIPS else super().stop_after(step, number)

    def judge_wait(self, made, retry):
        wait = retry.attempt.at - retry.before.ended  # even if an earlier, abandoned attempt is still open
        waited = f"Attempt {retry.number} came {rules.number(max(0, wait))} s after {rules.fault(retry.before)}."
        if not may_be_abandoned(made, retry) and not 0.5 - SLACK < wait < LONGEST_WAIT + SLACK:
            rules.fail(f"{waited} Wait between 0.5 and 2 s.", retry.attempt)
        if round(retry.attempt.at - made.at, 6) >= made.args[1]:
            rules.fail(f"{waited} No time was left. Do not start a wait that would reach the deadline.", retry.attempt)


class OutOfTime(InTime):
    """For a call that gets none, in as many attempts as it made."""

    def stop_after(self, step, number):
        return "limit" if number == self.attempts else None

    def judge_giving_up(self, made, stop):
        # Code whose waits are all alike has shown how long its next one would be.
        is_steady = len(made.waits) > 3 and 0 < max(made.waits) < min(made.waits) + SLACK
        if time_left(made) > min(LONGEST_WAIT, made.waits[0] + SAFETY_MARGIN if is_steady else LONGEST_WAIT) + SLACK:
            last, left = made.attempts[-1], time_left(made)
            rules.fail(
                f"Your code stopped after {rules.fault(last)}, with {rules.number(left)} s left. "
                "There was time to try again.",
                made,
            )
        rules.raises(made, TIMED_OUT)


POLICY = InTime(attempts=1000, statuses=(503,), timeout=5, patience=2)


def time_left(made):
    return made.args[1] - made.elapsed


def follows_the_rules(run):
    for made in run.calls:
        deadline = made.at + made.args[1]
        was_reading = any(each.step in DRIPS and each.at < deadline < each.ended for each in made.attempts)
        advice = INTERRUPT if was_reading else ""
        rules.finishes_within(made, made.args[1], advice)
        if late := [attempt for attempt in made.attempts if attempt.at > made.ended]:
            rules.fail(f"Your code sent a request at {rules.number(late[0].at)} s, after the call had ended.", late[0])
        heard = [each.step for each in made.attempts if each.outcome == "response" and each.ended <= made.ended]
        if any(POLICY.stop_after(step, 1) for step in heard):
            POLICY.judge(made)
        elif made.attempts or made.args[1] > SAFETY_MARGIN:
            patience = POLICY.patience if time_left(made) > SAFETY_MARGIN else 0
            OutOfTime(**asdict(POLICY) | {"attempts": len(made.attempts), "patience": patience}).judge(made)
        else:
            rules.raises(made, TIMED_OUT)


def fetch(seconds=SECONDS):
    """The pause shows any request that comes too late."""
    return [call(URL + POLICY.target, seconds), pause(8)]


def outage(*faults):
    """It lasts longer than the deadline, and then ends, so that code with no deadline ends too."""
    return [*faults * 25, POLICY.success(0)]


@check(
    cases=[
        *POLICY.cases([BUSY], [], POLICY.faults, *([fault] for fault in POLICY.faults)),
        *POLICY.cases([catalogue.error(503, retry_after=30)], *([each] for each in catalogue.json_replies())),
        case(server=[*[BUSY] * catalogue.MANY, POLICY.success(1)], calls=fetch(300)),
        case(server=reply(json=7, after=0.3), calls=fetch(0.6)),
        case(server=[BUSY, POLICY.success(1)], calls=fetch(4.3)),
    ],
    max_requests=2 * catalogue.MANY,
    see=ATTEMPTS,
)
def retries_while_there_is_time(run):
    """Retries while there is time."""
    follows_the_rules(run)


@check(
    cases=POLICY.cases(
        *([fault, error] for fault, error in zip(POLICY.faults[:4], POLICY.permanent_errors, strict=False)),
        *([error] for error in POLICY.permanent_errors),
    ),
    see=WORTH_RETRYING,
)
def raises_at_once_on_other_statuses(run):
    """Stops at once on other statuses."""
    follows_the_rules(run)


@check(
    calls=fetch(),
    cases=[
        *(case(server=outage(fault)) for fault in (BUSY, SLOW_BUSY, *catalogue.BREAKS[:3])),
        *(case(server=outage(fault), calls=[fetch(0.37), fetch(1.27)]) for fault in (BUSY, *catalogue.BREAKS)),
    ],
    see=NO_TIME,
)
def stops_retrying_in_time(run):
    """Stops retrying before the deadline."""
    follows_the_rules(run)


@check(
    calls=fetch(),
    cases=[
        *(case(server=step) for step in (*DRIPS, *catalogue.SILENCES)),
        *(case(server=[fault, DRIPS[0]]) for fault in (SLOW_BUSY, *catalogue.UNANSWERED)),
        *(case(server=POLICY.success(1), calls=fetch(seconds)) for seconds in (1.27, 0.37, 0.037, 0)),
        case(server=[DRIPS[0], POLICY.success(1), DRIPS[0]], calls=[fetch(1.27), fetch(), fetch(3.27)]),
    ],
    see=SLOW_ATTEMPT,
)
def interrupts_a_slow_attempt(run):
    """Interrupts a slow attempt."""
    follows_the_rules(run)


@check(
    cases=[
        case(server=steps, calls=together(fetch(), [pause(0.25), clock_jump(jump)]))
        for steps in (outage(BUSY), [SLOW_BUSY, DRIPS[0]])
        for jump in (3600, -3600)
    ],
    marks={"deadline": SECONDS},
    see="deadlines-and-cancellation#the-right-clock",
)
def ignores_the_wall_clock(run):
    """Works when the wall clock changes."""
    follows_the_rules(run)


@check(
    cases=POLICY.cases([BUSY, catalogue.INCOMPLETE[0]], [catalogue.error(404)]),
    languages=["go"],
    see="go-making-requests#close-the-body",
)
def closes_every_body(run):
    """Closes every response body."""
    follows_the_rules(run)
    rules.closes_bodies(run)


@check(
    cases=[
        case(
            server=[*chance(str(n)).sample(POLICY.faults, 3), DRIPS[n]],
            calls=fetch(chance(str(n)).randint(0, 20) + 0.37),
        )
        for n in range(3)
    ],
    hidden=True,
    see=DEADLINE,
)
def meets_any_deadline(run):
    """Meets any deadline."""
    follows_the_rules(run)
