from graders import (
    CANCEL,
    URL,
    RetryPolicy,
    by_language,
    call,
    cancel,
    case,
    catalogue,
    chance,
    check,
    drip,
    function,
    pause,
    reply,
    rules,
    slow_dns,
    together,
)

EVENTS = by_language(
    python="deadlines-and-cancellation#a-wait-that-can-be-cancelled",
    go="go-errors-and-retries#waits-that-a-context-ends",
)
TASKS = "deadlines-and-cancellation#cancelling-a-task"
ATTEMPTS = by_language(python="errors-and-retries#the-loop", go="go-errors-and-retries#the-loop")

WAKE_THE_THREAD = "A cancellation must end a wait at once."
END_THE_CALL = "A cancellation must end the call at once."
WAS_CAUGHT = "Your loop caught the `CancelledError` that ended the previous attempt. Let it reach the caller."
END_THE_ATTEMPT = "Make the request with `http.NewRequestWithContext`."
END_THE_WAIT = "Wait in a `select` with `ctx.Done()`."


class OnAThread(RetryPolicy):
    def invocation(self, index):
        return call(URL + self.target, CANCEL)

    def judge_wait(self, made, retry):
        if retry.wait < 0.999:
            rules.fail(
                f"Attempt {retry.number} came {rules.number(retry.wait)} s after {rules.fault(retry.before)}. "
                "Wait at least 1 s.",
                retry.attempt,
            )

    def judge_giving_up(self, made, stop):
        rules.raises(made)
        if made.error.is_a("Cancelled") or made.error.is_a("CancelledError"):
            rules.fail(f"Your code raised {made.error.types[0]}, but nothing had cancelled it.", made)


class InATask(OnAThread):
    def invocation(self, index):
        return function("fetch_json_async", URL + self.target)


THREAD, TASK = OnAThread(attempts=5, statuses=(503,)), InATask(attempts=5, statuses=(503,))
# A Go context is passed as an event is, and interrupts an attempt as the cancelling of a task does.
CONTEXT = OnAThread(attempts=5, statuses=(503,))
POLICIES = by_language(python=[THREAD, TASK], go=[CONTEXT])
OK, BUSY = THREAD.success(1), catalogue.error(503)
LONG_BUSY = drip(reply(503, body="Busy. " * 12), every=0.9)  # it lasts longer than the usual four waits do
# The times suit no polling interval. With the usual waits, fixed or doubling, they fall into each of the four.
DURING_WAITS = [([BUSY], at) for at in (0.4337, 1.7337, 2.7337, 3.7337, 6.7337, 14.7337)]
DURING_WAITS += [([fault, BUSY], 0.9337) for fault in catalogue.BREAKS]
DURING_WAITS += [([catalogue.SILENCES[0], BUSY], at) for at in (5.4337, 10.4337)]
DURING_ATTEMPTS = [([step, OK], 0.4337) for step in (reply(503, after=1), *catalogue.SILENCES, OK)]
DURING_ATTEMPTS += [([*[BUSY] * before, LONG_BUSY, OK], 40.4337) for before in range(1, 5)]


def cancelled(policy, moments):
    """The last pause shows any request that comes too late."""
    fetch = policy.invocation(0)
    return [case(server=steps, calls=[together(fetch, [pause(at), cancel()]), pause(70)]) for steps, at in moments]


def stops(run):
    made, at = run.calls[0], run.marks[0].at
    policy, error = by_language(
        python=(THREAD, "Cancelled") if made.name == "fetch_json" else (TASK, "CancelledError"),
        go=(CONTEXT, "context.Canceled"),
    )
    if made.ended < at:
        return policy.judge(made)
    rules.sends(made, "GET")
    before = [attempt for attempt in made.attempts if attempt.at <= at]
    was_in_attempt = before and before[-1].ended > at
    # An event cannot interrupt an attempt, so on a thread the attempt may finish.
    finishes = policy is THREAD and was_in_attempt
    due = before[-1].ended if finishes else at
    advice = WAKE_THE_THREAD if policy is THREAD else END_THE_CALL
    if policy is CONTEXT:
        remedy = END_THE_ATTEMPT if was_in_attempt else END_THE_WAIT
        advice = f"{advice} {remedy}"
    if late := made.attempts[len(before) :]:
        if policy is TASK and before and before[-1].cancelled:
            advice = WAS_CAUGHT
        sent = f"Your code tried again at {rules.number(late[0].at)} s, after it was cancelled at {rules.number(at)} s."
        rules.fail(f"{sent} {advice}", late[0])
    if (delay := made.ended - due) > 0.001:
        rules.fail(f"Your code continued for {rules.number(delay)} s after it could have stopped. {advice}", due)
    rules.times_out(made, within=policy.timeout)
    if finishes and policy.stop_after(before[-1].step, len(before)) and not (made.error and made.error.is_a(error)):
        return policy.judge(made)  # no wait follows this attempt, so the call may end as usual
    return rules.raises(made, error)


@check(cases=cancelled(THREAD, DURING_WAITS), languages=["python"], see=EVENTS)
def an_event_ends_the_wait(run):
    """Stops waiting when the event is set."""
    stops(run)


@check(cases=cancelled(THREAD, DURING_ATTEMPTS), languages=["python"], see=EVENTS)
def an_event_prevents_the_next_attempt(run):
    """Makes no more attempts after the event is set."""
    stops(run)


FETCH = THREAD.invocation(0)
BEFOREHAND = [case(calls=[cancel(), FETCH, FETCH]), case(calls=[together(FETCH, [pause(0.5), cancel()]), FETCH])]


def never_starts(run, error, advice):
    for made in (made for made in run.calls if made.at >= run.marks[0].at):
        rules.attempts(made, 0, why_stop=advice)
        rules.raises(made, error)
        if made.elapsed:
            rules.fail(advice, made)


@check(server=BUSY, cases=BEFOREHAND, languages=["python"], see=EVENTS)
def an_event_prevents_the_first_attempt(run):
    """Sends nothing if the event is already set."""
    never_starts(run, "Cancelled", "The event was set before the call, so raise `Cancelled` at once.")


@check(cases=cancelled(TASK, DURING_WAITS), languages=["python"], see=TASKS)
def cancelling_a_task_ends_the_wait(run):
    """Stops waiting when the task is cancelled."""
    stops(run)


AFTER_A_LOOKUP = reply(json="too late")


@check(
    cases=cancelled(TASK, [*DURING_ATTEMPTS, ([slow_dns(AFTER_A_LOOKUP, seconds=0.8)], 0.4337)]),
    languages=["python"],
    see=TASKS,
)
def cancelling_a_task_ends_the_attempt(run):
    """Ends the attempt when the task is cancelled."""
    stops(run)
    if late := [request for request in run.requests if request.step is AFTER_A_LOOKUP]:
        rules.fail("The task was cancelled during its DNS lookup, but it still sent the request afterwards.", late[0])


@check(cases=cancelled(CONTEXT, DURING_WAITS), languages=["go"], see=EVENTS)
def a_context_ends_the_wait(run):
    """Stops waiting when the context is cancelled."""
    stops(run)


# Most Go code does not read the body of a 503, so here the last attempt is slow to begin its answer instead.
LAST_ATTEMPT = [([*[BUSY] * 4, catalogue.SILENCES[0]], at + 0.4337) for at in range(4, 32, 2)]


@check(cases=cancelled(CONTEXT, DURING_ATTEMPTS + LAST_ATTEMPT), languages=["go"], see=EVENTS)
def a_context_ends_the_attempt(run):
    """Ends the attempt when the context is cancelled."""
    stops(run)


@check(server=BUSY, cases=BEFOREHAND, languages=["go"], see=EVENTS)
def a_context_prevents_the_first_attempt(run):
    """Sends nothing if the context is already cancelled."""
    never_starts(run, "context.Canceled", "The context was cancelled before the call, so return its error at once.")


def uncancelled(policy):
    return [
        *policy.cases([BUSY], []),
        *policy.on_every_attempt(policy.faults),
        *policy.ending_with(catalogue.json_replies(), everywhere=1),
    ]


@check(cases=[each for policy in POLICIES for each in uncancelled(policy)], see=ATTEMPTS)
def still_retries(run):
    """Still retries when nothing cancels it."""
    THREAD.judge(run)


@check(
    cases=CONTEXT.cases([BUSY, catalogue.INCOMPLETE[0]], [BUSY] * 5),
    languages=["go"],
    see="go-making-requests#close-the-body",
)
def closes_every_body(run):
    """Closes every response body."""
    CONTEXT.judge(run)
    rules.closes_bodies(run)


ANY_MOMENTS = [([catalogue.BREAKS[1], BUSY], chance(str(n)).randrange(337, 90_000, 1000) / 10_000) for n in range(2)]


@check(cases=[each for policy in POLICIES for each in cancelled(policy, ANY_MOMENTS)], hidden=True, see=EVENTS)
def stops_at_any_moment(run):
    """Stops at any moment."""
    stops(run)
