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

END_THE_ATTEMPT = " Make the request with `http.NewRequestWithContext`."
END_THE_WAIT = " Wait in a `select` with `ctx.Done()`."


class OnAThread(RetryPolicy):
    def invocation(self, index):
        return call(URL + self.target, CANCEL)

    def judge_wait(self, made, retry):
        if retry.wait < 0.999:
            wait, fault = rules.number(retry.wait), rules.fault(retry.before)
            rules.fail(f"Attempt {retry.number} came {wait} s after {fault}. Wait at least 1 s.", retry.attempt)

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
    remedy = by_language(python="", go=END_THE_ATTEMPT if was_in_attempt else END_THE_WAIT)
    if late := made.attempts[len(before) :]:
        sent = f"Your code tried again at {rules.number(late[0].at)} s"
        was_caught = policy is TASK and before and before[-1].cancelled
        advice = " The CancelledError ended the attempt before: let it out of your loop." if was_caught else remedy
        rules.fail(f"{sent}, after it was cancelled at {rules.number(at)} s.{advice}", late[0])
    if made.ended > due + 0.001:
        went_on = f"Your code went on for {rules.number(made.ended - due)} s after it could have stopped."
        ended = "a wait" if policy is THREAD else "the call"
        rules.fail(f"{went_on} Cancellation must end {ended} at once.{remedy}", due)
    rules.times_out(made, within=policy.timeout)
    if finishes and policy.stop_after(before[-1].step, len(before)) and not (made.error and made.error.is_a(error)):
        return policy.judge(made)  # no wait follows this attempt, so the call may end as usual
    return rules.raises(made, error)


@check(cases=cancelled(THREAD, DURING_WAITS), languages=["python"], see=EVENTS)
def an_event_ends_the_wait(run):
    stops(run)


@check(cases=cancelled(THREAD, DURING_ATTEMPTS), languages=["python"], see=EVENTS)
def an_event_prevents_the_next_attempt(run):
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
    never_starts(run, "Cancelled", "The event was set before the call, so raise Cancelled at once.")


@check(cases=cancelled(TASK, DURING_WAITS), languages=["python"], see=TASKS)
def cancelling_a_task_ends_the_wait(run):
    stops(run)


AFTER_A_LOOKUP = reply(json="too late")


@check(
    cases=cancelled(TASK, [*DURING_ATTEMPTS, ([slow_dns(AFTER_A_LOOKUP, seconds=0.8)], 0.4337)]),
    languages=["python"],
    see=TASKS,
)
def cancelling_a_task_ends_the_attempt(run):
    stops(run)
    if late := [request for request in run.requests if request.step is AFTER_A_LOOKUP]:
        rules.fail("The task was cancelled while it looked up the host, and its request was sent afterwards.", late[0])


@check(cases=cancelled(CONTEXT, DURING_WAITS), languages=["go"], see=EVENTS)
def a_context_ends_the_wait(run):
    stops(run)


# Most Go code does not read the body of a 503, so here the last attempt is slow to begin its answer instead.
LAST_ATTEMPT = [([*[BUSY] * 4, catalogue.SILENCES[0]], at + 0.4337) for at in range(4, 32, 2)]


@check(cases=cancelled(CONTEXT, DURING_ATTEMPTS + LAST_ATTEMPT), languages=["go"], see=EVENTS)
def a_context_ends_the_attempt(run):
    stops(run)


@check(server=BUSY, cases=BEFOREHAND, languages=["go"], see=EVENTS)
def a_context_prevents_the_first_attempt(run):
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
    CONTEXT.judge(run)
    rules.closes_bodies(run)


ANY_MOMENTS = [([catalogue.BREAKS[1], BUSY], chance(str(n)).randrange(337, 90_000, 1000) / 10_000) for n in range(2)]


@check(cases=[each for policy in POLICIES for each in cancelled(policy, ANY_MOMENTS)], hidden=True, see=EVENTS)
def stops_at_any_moment(run):
    stops(run)
