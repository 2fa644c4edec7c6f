from graders import (
    URL,
    Step,
    call,
    case,
    chance,
    check,
    clock_jump,
    cut,
    method,
    pause,
    refuse,
    reply,
    reset,
    rules,
    silence,
    together,
)

STOCK = {"stock": chance().randint(100, 999)}
OK, DOWN, MISSING = reply(json=STOCK, after=1), reply(503), reply(404)
GET, REFUSED = method("get", URL), "refused"
TRIP = [DOWN] * 3
STATES, PROBE = "breakers-and-budgets#three-states", "breakers-and-budgets#one-probe"


def story(*events, threshold=3, cooldown=30):
    """A step is a call that must reach the server and meet that step. REFUSED is one that must not."""
    expected = [event for event in events if isinstance(event, Step) or event is REFUSED]
    moves = [GET if event in expected else event for event in events]
    server = [*(event for event in expected if event is not REFUSED), OK]
    return case(server=server, calls=[call(threshold, cooldown), *moves], expected=expected)


def follows(run, expected, advice):
    for nth, (made, step) in enumerate(zip(run.calls[1:], expected, strict=True), 1):
        which = f"Call {nth} of get(), at {rules.number(made.at)} s,"
        refused = bool(made.error and made.error.is_a("CircuitOpen"))
        if step is REFUSED:
            assert not made.attempts, f"{which} tried the server, but the breaker should have been open. {advice}"
            rules.raises(made, "CircuitOpen")
            assert not made.elapsed, f"{which} took {rules.number(made.elapsed)} s to be refused. Raise at once."
            continue
        assert made.attempts or not refused, f"{which} was refused, but should have been sent. {advice}"
        assert not refused, f"{which} was sent, and then raised CircuitOpen. Let its own error out."
        rules.attempts(made, 1, why_stop="A breaker does not retry.")
        assert made.attempts[0].at == made.at, f"{which} was held up before it was sent. Hold no lock during a request."
        rules.times_out(made, within=10)
        rules.is_patient(made, seconds=1)
        if step is OK:
            rules.returns(made, STOCK)
        else:
            rules.raises(made)
    assert all(request.method == "GET" for request in run.requests), "Send a GET."


@check(
    cases=[
        story(OK, *TRIP, REFUSED, REFUSED),
        story(refuse(), silence(), cut(OK), REFUSED),
        story(reply(500), reply(501), REFUSED, threshold=2),
    ],
    see=STATES,
)
def opens_after_the_threshold(run, expected):
    follows(run, expected, "Open when the count of 5xx responses and network faults reaches `threshold`.")


@check(cases=[story(DOWN, DOWN, OK, DOWN, DOWN, OK, *TRIP, REFUSED)], see=STATES)
def counts_only_failures_in_a_row(run, expected):
    follows(run, expected, "A success sets the count back to 0.")


@check(
    cases=[
        story(*map(reply, (400, 404, 408, 422, 429)), OK, threshold=1),
        story(DOWN, DOWN, MISSING, DOWN, DOWN, OK),
        story(*TRIP, pause(31), MISSING, DOWN, OK),
    ],
    see="breakers-and-budgets#what-counts-as-a-failure",
)
def counts_only_real_failures(run, expected):
    follows(run, expected, "A 4xx is no failure: it shows that the service is up, just as a 200 does.")


@check(
    cases=[story(*TRIP, pause(15), REFUSED, pause(14.9), REFUSED, pause(0.2), OK, DOWN, DOWN, OK, *TRIP, REFUSED)],
    see=STATES,
)
def closes_after_a_good_probe(run, expected):
    follows(run, expected, "Refuse for `cooldown` seconds, then probe. A good probe closes it, with a count of 0.")


@check(
    cases=[
        story(*TRIP, pause(31), fault, REFUSED, pause(29.9), REFUSED, pause(0.2), OK)
        for fault in (DOWN, reset(), silence())
    ],
    see=PROBE,
)
def reopens_after_a_bad_probe(run, expected):
    follows(run, expected, "When a probe fails, in any way, start a whole new cooldown. Then allow another probe.")


OVERLAPPING = together(GET, [pause(0.25), GET], [pause(0.5), GET])


@check(
    server=[*TRIP, OK],
    calls=[call(3, 30), GET, GET, GET, pause(31), OVERLAPPING, OVERLAPPING],
    see=PROBE,
)
def sends_one_probe_at_a_time(run):
    follows(run, [*TRIP, OK, REFUSED, REFUSED, OK, OK, OK], "Let one probe out, and refuse other calls until it ends.")


@check(server=[DOWN, OK], calls=[call(1, 30), GET, pause(31), together(GET, GET)], see=PROBE)
def sends_one_probe_for_two_calls_at_once(run):
    probes = [made for made in run.calls[2:] if made.attempts]
    if len(probes) > 1:
        rules.fail("Two calls came at the same instant, and both went out as the probe.", at=probes[1].attempts[0])
    expected = [OK, REFUSED] if run.calls[2].attempts else [REFUSED, OK]
    follows(run, [DOWN, *expected], "Let one probe out, and refuse other calls until it ends.")


STRAGGLER = together(GET, [pause(0.25), GET])


@check(
    cases=[
        case(server=[late, DOWN, OK], calls=[call(1, 30), STRAGGLER, GET, pause(29.1), GET, pause(0.2), GET], late=late)
        for late in (OK, reply(503, after=1))
    ],
    see=PROBE,
)
def ignores_late_results(run, late):
    advice = "Call 1 ended at 1 s, after call 2 had opened the breaker. So late a result must change nothing."
    follows(run, [late, DOWN, REFUSED, REFUSED, OK], advice)


LIMIT, REST = chance("threshold").randint(4, 9), chance("cooldown").randint(40, 300)
OUTAGE = chance("faults").choices([DOWN, reply(502), reset(), silence()], k=LIMIT)


@check(
    cases=[
        story(*OUTAGE, clock_jump(jump), pause(REST - 1), REFUSED, pause(2), OK, threshold=LIMIT, cooldown=REST)
        for jump in (0, 3600, -3600)
    ],
    hidden=True,
    see="deadlines-and-cancellation#the-right-clock",
)
def follows_its_settings(run, expected):
    """Follows its settings, whatever the wall clock does."""
    follows(run, expected, f"Here `threshold` is {LIMIT} and `cooldown` is {REST} s, as time.monotonic() measures it.")
