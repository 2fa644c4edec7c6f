import json
from itertools import zip_longest
from math import inf

from graders import (
    at_every_position,
    bad_certificate,
    call,
    cancel,
    case,
    catalogue,
    chance,
    check,
    corrupt_record,
    cut,
    dns_failure,
    drip,
    generate,
    pause,
    pieces,
    reply,
    reset,
    rules,
    shared,
    silence,
    slow_dns,
    stall,
    stall_connect,
    stall_handshake,
    together,
)

HEDGING, STOPPING = "below-http#hedge-a-slow-request", "below-http#stop-the-other-attempts"
NAMES, TARGET = ("west", "east", "south", "north", "centre", "island", "backup"), "/stock?item=tea"
DELAY, TIMEOUT, PATIENCE, SLACK = 0.37, 5, 3, 0.001

UNVERIFIED = reply(json="unverified")  # Only a client that does not verify the certificate gets this.
FAULTS = [catalogue.error(503), *catalogue.BREAKS, dns_failure(), bad_certificate(then=UNVERIFIED), corrupt_record()]
FAULTS += [*catalogue.errors((500, 501, 502, 504, 599)), catalogue.error(503, retry_after=1), cut(catalogue.error(503))]
FAULTS += [
    dns_failure(temporary=True),
    *(bad_certificate(each, then=UNVERIFIED) for each in ("self_signed", "wrong_host")),
]
SILENCES = [*catalogue.SILENCES, stall_handshake()]
LONG_ANSWER = drip(reply(json=catalogue.unguessable("long")), every=2.83)
SLOW_404, SLOW_503 = (pieces(reply(status), [(0.11, "Sorry"), (0.23, ".")]) for status in (404, 503))


def ok(after):
    return reply(json={"stock": catalogue.unguessable(str(after))}, after=after)


def busy(after):
    return catalogue.error(503, after=after)


def hosts_of(index, steps):
    return {f"{name}-{index + 1}.example.test": step for name, step in zip(NAMES, steps, strict=False)}


def fetch(hosts, delay=DELAY, urls=list):
    return call(urls(f"https://{host}{TARGET}" for host in hosts), delay)


def in_turn(*story):
    """An event is a call: its delay, and a step for each URL. The pause shows whatever a call leaves running."""
    groups = [(hosts_of(index, steps), delay) for index, (delay, *steps) in enumerate(story)]
    server = {host: step for hosts, _ in groups for host, step in hosts.items()}
    return case(server=server or None, calls=[move for group in groups for move in (fetch(*group), pause(7))])


def cases(*scripts, delay=DELAY):
    return generate(in_turn, [[(delay, *steps) for steps in scripts]])


def is_answer(attempt):
    """Whether the server gives this attempt a whole 200 or 4xx, if the client waits for it."""
    return getattr(attempt.step, "ending", None) == "complete" and attempt.step.status < 500


def fail_if_body_was_arriving(attempt):
    if attempt.status:
        host, took = attempt.host, rules.number(attempt.ended - attempt.at)
        rules.fail(
            f"Your code dropped its request to `{host}` after {took} s, while the body was still arriving.", attempt
        )


def judge_attempt(attempt, end):
    host, took = attempt.host, rules.number(attempt.ended - attempt.at)
    if attempt.method and (attempt.method, attempt.target) != ("GET", TARGET):
        rules.fail(f"Your code sent `{attempt.method} {attempt.target}`. Send `GET {TARGET}`.", attempt)
    if attempt.step == UNVERIFIED:
        rules.fail(f"Your code sent a request to `{host}`, whose certificate is bad. Always verify it.", attempt)
    if is_answer(attempt) and attempt.outcome != "response" and attempt.ended < end - SLACK:
        fail_if_body_was_arriving(attempt)
        rules.fail(f"Your code dropped its request to `{host}` after {took} s. Give it {PATIENCE} s.", attempt)
    if attempt.longest_silence > TIMEOUT + SLACK and attempt.ended < end + SLACK:
        waited = rules.number(attempt.longest_silence)
        rules.fail(f"Your code waited {waited} s for a silent server. Time out within {TIMEOUT} s.", attempt)


def next_start(made, earlier):
    """When the next attempt is due after these, and the failed attempt that is the reason, if one is."""
    if not earlier:
        return made.at, None
    latest = earlier[-1]
    failed = [each for each in earlier if not is_answer(each) and (each is latest or each.ended > latest.at + SLACK)]
    first = min(failed, key=lambda each: each.ended, default=None)
    hedge_at = latest.at + made.args[1]
    return (first.ended, first) if first and first.ended < hedge_at else (hedge_at, None)


def has_a_reason_left(made, earlier, now):
    """When several reasons come at one instant, each of them may start an attempt."""
    failures = sum(not is_answer(each) and abs(each.ended - now) < SLACK for each in earlier)
    is_time = any(abs(each.at + made.args[1] - now) < SLACK for each in earlier) or now < made.at + SLACK
    return 0 < sum(each.at > now - SLACK for each in earlier) < failures + is_time


def fail_late_start(made, host, earlier):
    due, cause = next_start(made, earlier)
    if not earlier:
        rules.fail(f"Your code did not try `{host}` at the start of the call.", due)
    at, missed = rules.number(due), f"Your code did not try `{host}` at that moment."
    if cause:
        rules.fail(f"At {at} s, the attempt at `{cause.host}` ended with {rules.fault(cause)}. {missed}", cause)
    rules.fail(f"At {at} s, the delay of {rules.number(made.args[1])} s was over. {missed}", due)


def judge_starts(made, hosts, attempts, end):
    """Until `end`, each attempt starts when it is due, and no sooner."""
    for index, (host, attempt) in enumerate(zip_longest(hosts, attempts)):
        if not host:
            rules.fail(f"Your code tried `{attempt.host}` after it had used every URL. Use each only once.", attempt)
        earlier = attempts[:index]
        due, _ = next_start(made, earlier)
        if min(end, attempt.at if attempt else inf) > due + SLACK:
            fail_late_start(made, host, earlier)
        if not attempt or attempt.at > made.ended + SLACK:
            return
        if attempt.at > end + SLACK:
            rules.fail(f"Your code tried `{attempt.host}` after the call should have ended.", attempt)
        if attempt.host != host:
            rules.fail(f"Your code tried `{attempt.host}` when `{host}` was next. Use the URLs in order.", attempt)
        if attempt.at < due - SLACK and not has_a_reason_left(made, earlier, attempt.at):
            gap = rules.number(attempt.at - earlier[-1].at)
            early = f"Your code tried `{host}` {gap} s after the latest attempt started, and nothing had just failed."
            rules.fail(f"{early} The delay is {rules.number(made.args[1])} s.", attempt)


def judge_answer(made, answers):
    """Of answers that arrive at the same instant, any one may win."""
    first = answers[0]
    if made.ended > first.ended + SLACK:
        late = rules.number(made.ended - first.ended)
        rules.fail(f"`{first.host}` answered, and the call went on for {late} s more. End it at once.", first)
    if first.status == 200:
        values = [json.loads(each.step.body) for each in answers if each.ended < first.ended + SLACK]
        return rules.returns(made, made.result if made.result in values[1:] else values[0])
    if not names_status(made.error, first.status) or made.error.is_a("Unavailable"):
        rules.fail(f"`{first.host}` answered {first.status}. Raise an error that names it, not `Unavailable`.", made)


def names_status(error, status):
    if not error:
        return False
    return str(status) in error.text or status in error.fields.values() or names_status(error.cause, status)


def judge_giving_up(made, hosts, attempts):
    if cut_off := [each for each in attempts if is_answer(each)]:
        fail_if_body_was_arriving(cut_off[0])
        host, took = cut_off[0].host, rules.number(made.ended - cut_off[0].at)
        rules.fail(f"The call ended only {took} s after it asked `{host}`. Give a server {PATIENCE} s to answer.", made)
    last = max(attempts, key=lambda each: each.ended)
    if len(attempts) < len(hosts):
        rules.fail(f"The call ended after {rules.fault(last)}, and `{hosts[len(attempts)]}` was never tried.", made)
    if (wait := made.ended - last.ended) > SLACK:
        rules.fail(f"The call went on for {rules.number(wait)} s after every attempt had failed.", made)
    rules.raises(made, "Unavailable", "Every attempt has failed.")


def follows_the_rules(run):
    cancelled = run.marks[0].at if run.marks else inf
    for made in run.calls:
        if not made.attempts:
            rules.sends(made, "GET")
        hosts = [url.split("/")[2] for url in made.args[0]]
        # Attempts that start at the same instant may reach their servers in any order.
        attempts = sorted(made.attempts, key=lambda each: (round(each.at, 6), [*hosts, each.host].index(each.host)))
        answers = [each for each in attempts if is_answer(each) and each.outcome == "response"]
        answers = sorted((each for each in answers if each.ended < made.ended + SLACK), key=lambda each: each.ended)
        end = min(made.ended, cancelled, *(each.ended for each in answers))
        for attempt in attempts:
            judge_attempt(attempt, end)
        judge_starts(made, hosts, attempts, end)
        if end == cancelled:
            rules.finishes_within(made, end - made.at, "The call was cancelled, so it must end at that moment.")
            rules.raises(made, "CancelledError")
        elif answers:
            judge_answer(made, answers)
        else:
            judge_giving_up(made, hosts, attempts)
        for left in (each for each in attempts if max(each.at, each.ended) > made.ended + SLACK):
            ran = f"The call ended at {rules.number(made.ended)} s, but the attempt at `{left.host}` ran after that."
            rules.fail(f"{ran} Cancel every task that the call has started.", left)


@check(
    cases=cases([ok(0.3), ok(0)], [ok(0), ok(0.1)], [ok(2.99)], *([each, ok(0)] for each in catalogue.json_replies())),
    see=HEDGING,
)
def sends_one_request_if_the_answer_is_quick(run):
    follows_the_rules(run)


SLOW_BODY = pieces(reply(), [(0, "[1, "), (0.3, "2, "), (0.6, "3, "), (0.9, "4]")])


@check(
    cases=[
        *cases([ok(2.9), ok(0.2)], [ok(0.5), ok(0.3), ok(0)], [ok(2.9), ok(2.8)], [ok(2.9), ok(0.6), ok(2), ok(0)]),
        *cases([SLOW_BODY, ok(0.2)], [SLOW_BODY, ok(2)], [*[ok(2.9)] * 6, ok(0.1)], [ok(2), reply(json=0)]),
        *cases([ok(2), ok(1), ok(0.5)], [ok(1), ok(1)], delay=0),
        *cases([ok(2.2), ok(0)], [silence(), ok(2.9)], [ok(2.9), ok(0.2)], delay=2.31),
        *cases([ok(0.1), ok(0.2), ok(0)], delay=0.013),
        *cases([LONG_ANSWER, silence()]),
    ],
    see=HEDGING,
)
def hedges_a_slow_request(run):
    follows_the_rules(run)


@check(
    cases=[
        *cases(*([fault, ok(0.1), ok(0)] for fault in FAULTS)),
        *cases(*([ok(2.9), fault, ok(0.1)] for fault in FAULTS[:10:3]), *([ok(1), fault] for fault in FAULTS[1:10:3])),
        *cases([busy(0.2), ok(2), ok(0)], [reset(after=0.5), ok(2), ok(2.1), ok(0)], [busy(0.5), ok(0.2), ok(1)]),
        *cases([busy(0.1), busy(0.11), ok(2), ok(2.1), ok(0)], [busy(0.87), busy(0.5), ok(2), ok(0.1)]),
        # Attempts that end at the same instant come out of `asyncio.wait` together, in any order.
        *cases(*at_every_position([ok(1), busy(1), busy(1)], 3), [busy(1), ok(1)], [ok(1), busy(1)], delay=0),
        *cases(*([step, ok(0.1)] for step in (*SILENCES, stall(busy(0)), SLOW_503)), [ok(2.9), ok(0)], delay=6.1),
    ],
    see=HEDGING,
)
def replaces_a_failed_attempt(run):
    follows_the_rules(run)


@check(
    cases=[
        *cases(
            *([catalogue.error(status), ok(0)] for status in (404, 400, 401, 408, 409, 429, 499)), [SLOW_404, ok(0)]
        ),
        *cases([ok(2), catalogue.error(404), ok(0)], [catalogue.error(403, after=0.5), ok(1)]),
        *cases([busy(0), catalogue.error(404)], [catalogue.error(404, after=1), busy(0)]),
    ],
    see=HEDGING,
)
def stops_at_a_4xx(run):
    follows_the_rules(run)


@check(
    cases=[
        *cases([busy(0)], FAULTS[:7], FAULTS[7:10], [busy(2), reset()], [reset(), busy(2)], [busy(0.87), busy(0.5)]),
        *cases(SILENCES, [silence()], [busy(0), silence()], [ok(0.1)]),
    ],
    see=HEDGING,
)
def raises_when_every_attempt_has_failed(run):
    follows_the_rules(run)


# Closing a client ends its open connections, but not the attempts that are still connecting.
CONNECTING = [slow_dns(ok(1), seconds=0.9), stall_connect(), stall_handshake()]
THREE = hosts_of(0, [ok(2.9), stall_connect(), ok(2)])


@check(
    cases=[
        *cases(*([step, ok(0.1)] for step in (*CONNECTING, silence())), [ok(0.9), stall_connect(), silence(), ok(0)]),
        *cases([stall_connect(), catalogue.error(404), ok(0)]),
        *(case(server=THREE, calls=[together(fetch(THREE), [pause(at), cancel()]), pause(7)]) for at in (0.2, 0.5, 1)),
    ],
    see=STOPPING,
)
def leaves_nothing_running(run):
    follows_the_rules(run)


AGAIN = hosts_of(0, [[ok(2), busy(0), ok(0.1), ok(0.5)], [ok(0.2), ok(0.3), ok(1)]])
OTHERS = hosts_of(1, [ok(2.9), ok(1)])


@check(
    server=AGAIN | OTHERS,
    cases=[
        case(calls=[fetch(AGAIN), pause(7)] * 3),
        case(calls=[together(fetch(AGAIN), [pause(0.1), fetch(OTHERS)]), pause(7)]),
    ],
    see=HEDGING,
)
def keeps_calls_apart(run):
    follows_the_rules(run)


SHARING = fetch(AGAIN, urls=shared)


@check(server=AGAIN, calls=[SHARING, pause(7), together(SHARING, [pause(0.05), SHARING]), pause(7)], see=HEDGING)
def leaves_the_list_unchanged(run):
    """Starts from the first URL, even if an earlier call was given the same list."""
    first = next(iter(AGAIN))
    for made in run.calls[1:]:
        if run.calls[0].attempts and first not in [attempt.host for attempt in made.attempts]:
            rules.fail(
                f"An earlier call was given the same list, and this call did not try `{first}`. "
                "Start from the first URL, and do not change the caller's list.",
                made,
            )
    follows_the_rules(run)


DRAW = chance("steps")
ANY_STEPS = [*FAULTS[:10], *SILENCES, *(step(after) for step in (ok, busy) for after in (0.113, 0.571, 1.319, 2.707))]


@check(cases=cases(*(DRAW.sample(ANY_STEPS, size) for size in (2, 3, 4, 5)), delay=0.2309), hidden=True, see=HEDGING)
def handles_any_mix_of_servers(run):
    follows_the_rules(run)
