import json
from itertools import pairwise

from graders import (
    at_every_position,
    bad_certificate,
    call,
    case,
    catalogue,
    chance,
    check,
    corrupt_record,
    cut,
    dns_failure,
    drip,
    generate,
    method,
    pause,
    redirect,
    reply,
    rules,
    sequences,
    shared,
    stall,
    stall_handshake,
    stall_upload,
)

FAILOVER, POSTS = "below-http#fail-over-to-another-server", "below-http#was-anything-sent"
HOSTS = [f"{name}.example.test" for name in ("west", "east", "south", "north", "centre", "island", "backup")]
TIMEOUT, PATIENCE, SLACK = 3, 1, 0.001
BODIES = [{"item": catalogue.TEXTS[-1], "count": 2}, {}]
LONG_BODY = {"note": "x" * catalogue.MANY_BYTES}

UNVERIFIED = reply(json="unverified")  # Only a client that does not verify the certificate gets this.
CERTIFICATES = [bad_certificate(problem, then=UNVERIFIED) for problem in ("expired", "self_signed", "wrong_host")]
NOT_SENT = [*catalogue.NOT_CONNECTED, dns_failure(), dns_failure(temporary=True, after=0.4), *CERTIFICATES]
BUSY, REFUSED, NOT_FOUND = catalogue.error(503), NOT_SENT[0], catalogue.error(404)
MAYBE_SENT = [BUSY, *catalogue.UNANSWERED, *catalogue.INCOMPLETE, corrupt_record(), catalogue.error(503, retry_after=1)]
FAULTS = [*NOT_SENT, *MAYBE_SENT, stall_handshake()]
SERVER_ERRORS = catalogue.errors((500, 501, 502, 504, 505, 507, 520, 599))
OTHER_STATUSES = [*catalogue.errors((404, 400, 401, 403, 408, 409, 422, 499)), catalogue.error(429, retry_after=1)]
OTHER_STATUSES += [reply(300, json=["/a", "/b"]), reply(304)]
OTHER_STATUSES += [redirect("/elsewhere", status) for status in (302, 301, 303, 307, 308)]
BROKEN_5XX, BROKEN_4XX = ([cut(step), stall(step)] for step in (BUSY, NOT_FOUND))
UPLOADS = [stall_upload(), stall_upload(reset_after=0.5)]
SLOW_BODY = drip(reply(json=catalogue.unguessable("slow")), every=0.9)
FAILURES = {*FAULTS, *SERVER_ERRORS, *BROKEN_5XX, *UPLOADS}


def is_failure(step):
    return step in FAILURES


def has_failed(made, attempt):
    """A 4xx with a broken body is a failure only if the code took it for one."""
    if attempt.step not in BROKEN_4XX:
        return is_failure(attempt.step)
    return attempt is not made.attempts[-1] or is_own_error(made.error)


def is_own_error(error):
    return bool(error) and (error.is_a("OutcomeUnknown") or error.is_a("Unavailable"))


def may_go_on(name, fault):
    return name == "get" or fault in NOT_SENT or fault == stall_handshake()


def stories(size, *listed, servers=list):
    """An event is "new client", or a tuple of a method's name and the steps that its attempts meet."""
    hosts = HOSTS[:size]
    new_client = call(servers(f"https://{host}" for host in hosts))

    def build(*story):
        server, calls, current = {host: [] for host in hosts}, [new_client], 0
        for index, event in enumerate(story):
            if event == "new client":
                calls, current = [*calls, new_client], 0
                continue
            name, *steps = event
            answer = {"id": catalogue.unguessable(str(index))}
            success = reply((200, 201, 202, 299)[index % 4], json=answer, after=PATIENCE * (index % 2))
            for step in [*steps, success][:size]:
                server[hosts[current]].append(step)
                current = (current + is_failure(step)) % size
                if not (is_failure(step) and may_go_on(name, step)):
                    break
            body = [LONG_BODY if step in UPLOADS else BODIES[index % 2]] if name == "post" else []
            calls += [method(name, ("/orders", "/stock?item=tea")[index // 2 % 2], *body), pause(index % 3 * 400)]
        return case(
            server={host: [*steps, reply(json=host)] for host, steps in server.items()}, calls=calls, hosts=hosts
        )

    return generate(build, listed)


def judge_attempt(made, number, attempt, host):
    """`host` is the current server."""
    if attempt.host != host:
        rules.fail(f"This attempt went to `{attempt.host}`, but the current server was `{host}`.", attempt)
    if attempt.step == UNVERIFIED:
        rules.fail(f"Your code sent a request to `{host}`, whose certificate is bad. Always verify it.", attempt)
    wanted = f"{made.name.upper()} {made.args[0]}"
    if attempt.method and f"{attempt.method} {attempt.target}" != wanted:
        rules.fail(f"Your code sent `{attempt.method} {attempt.target}`. Send `{wanted}`.", attempt)
    if attempt.method == "POST" and attempt.json != made.args[1]:
        rules.fail(f"The POST to `{host}` must have `{made.args[1]}` as its JSON body.", attempt)
    if attempt.method == "POST" and "application/json" not in attempt.headers.get("Content-Type", "").lower():
        rules.fail("The POST must have the header `Content-Type: application/json`.", attempt)
    if (wait := attempt.at - (made.attempts[number - 2].ended if number > 1 else made.at)) > SLACK:
        rules.fail(f"Your code waited {rules.number(wait)} s before it tried `{host}`. Try it at once.", attempt)
    if attempt.longest_silence > TIMEOUT + SLACK and attempt.held_at != "upload":  # The task sets no limit on a write.
        waited = rules.number(attempt.longest_silence)
        rules.fail(f"Your code waited {waited} s for a silent server. Time out within {TIMEOUT} s.", attempt)
    if attempt.outcome == "timeout" and not is_failure(attempt.step) and attempt.step not in BROKEN_4XX:
        waited = rules.number(attempt.ended - attempt.at)
        if attempt.step == SLOW_BODY:
            rules.fail(f"Your code gave up after {waited} s, while the body was still arriving.", attempt)
        rules.fail(f"Your code gave up after {waited} s. A healthy server may take {PATIENCE} s.", attempt)


def judge_going_on(made, before, attempt, servers_left):
    fault = rules.fault(before)
    if not has_failed(made, before):
        rules.fail(f"Your code sent another request after {fault}. That status must end the call.", attempt)
    if not may_go_on(made.name, before.step):
        rules.fail(f"Your code tried the POST again after {fault}. The server may have carried it out.", attempt)
    if not servers_left:
        rules.fail("Your code tried again after every server had failed. Try each server at most once.", attempt)


def judge_ending(made, servers_left):
    last = made.attempts[-1]
    says_unknown = made.error and made.error.is_a("OutcomeUnknown")
    gave_up_on_handshake = made.name == "post" and last.step == stall_handshake() and says_unknown
    if not is_failure(last.step) and last.step.status < 300:
        rules.returns(made, json.loads(last.step.body))
    elif not has_failed(made, last):
        if is_own_error(made.error):
            rules.fail(
                f"Your code raised `{made.error.types[0]}` after {rules.fault(last)}. Raise another error.", made
            )
        rules.reports_status(made)
    elif not may_go_on(made.name, last.step) or gave_up_on_handshake:
        rules.raises(made, "OutcomeUnknown", "The server may have carried out the POST.")
    elif servers_left and made.name == "post":
        rules.fail(f"Your code stopped after {rules.fault(last)}. Nothing was sent, so try the next server.", last)
    elif servers_left:
        rules.fail(f"Your code stopped after {rules.fault(last)}. Send the GET to the next server.", last)
    else:
        rules.raises(made, "Unavailable", "Every server has failed.")
    if (wait := made.ended - last.ended) > SLACK:
        rules.fail(f"Your code waited {rules.number(wait)} s after its last attempt. End the call at once.", made)


def follows_the_rules(run, hosts):
    for made in run.calls:
        if made.name == "Client":
            current = 0
            if made.error or made.attempts:
                rules.fail("`Client(servers)` must only make a client. It must send nothing and raise nothing.", made)
            continue
        if not made.attempts:
            rules.sends(made, made.name.upper())
        for tried, attempt in enumerate(made.attempts):
            if tried:
                judge_going_on(made, made.attempts[tried - 1], attempt, len(hosts) - tried)
            judge_attempt(made, tried + 1, attempt, hosts[current])
            current = (current + has_failed(made, attempt)) % len(hosts)
        judge_ending(made, len(hosts) - len(made.attempts))


def each(name, scripts):
    return [(name, *script) for script in scripts]


@check(cases=stories(3, [("get",), ("post",), ("get",), ("post",)]), see=FAILOVER)
def uses_a_healthy_server(run, hosts):
    follows_the_rules(run, hosts)


@check(
    cases=stories(
        3,
        [("get", fault) for fault in FAULTS],
        each("get", at_every_position(FAULTS, 3)),
        each("get", zip(SERVER_ERRORS[::2], SERVER_ERRORS[1::2], strict=True)),
        [("get", *BROKEN_5XX)],
    ),
    see=FAILOVER,
)
def a_get_tries_the_next_server(run, hosts):
    """A GET tries the next server."""
    follows_the_rules(run, hosts)


@check(
    cases=stories(3, [("post", fault) for fault in NOT_SENT] + each("post", at_every_position(NOT_SENT, 3))), see=POSTS
)
def an_unsent_post_tries_the_next_server(run, hosts):
    """A POST that was not sent tries the next server."""
    follows_the_rules(run, hosts)


@check(
    cases=stories(
        3,
        [("post", fault) for fault in (*MAYBE_SENT, *SERVER_ERRORS, *BROKEN_5XX, *UPLOADS, stall_handshake())],
        [("post", *NOT_SENT[index % 6 :][: 1 + index % 2], fault) for index, fault in enumerate(MAYBE_SENT)],
    ),
    see=POSTS,
)
def never_sends_a_post_twice(run, hosts):
    """Never sends a POST twice."""
    follows_the_rules(run, hosts)


@check(
    cases=stories(
        3,
        [(name, status) for status in OTHER_STATUSES for name in ("get", "post")],
        [(name, *[REFUSED] * before, NOT_FOUND) for before in (1, 2, 0) for name in ("get", "post")],
        [(name, answer) for answer in (*catalogue.json_replies()[:-1], SLOW_BODY) for name in ("get", "post")],
        [("get", BROKEN_4XX[0]), ("post", BROKEN_4XX[1]), ("get", BROKEN_4XX[1]), ("post", BROKEN_4XX[0]), ("get",)],
    ),
    see=FAILOVER,
)
def stops_when_a_server_answers(run, hosts):
    follows_the_rules(run, hosts)


CALLS = [("get",), ("post", REFUSED), ("post", BUSY), ("get", *[BUSY] * 7), ("get", BUSY, NOT_FOUND), "new client"]


@check(
    cases=[
        *stories(3, *sequences(CALLS, length=20)),
        *stories(1, [("get", BUSY), ("post", REFUSED), ("post", BUSY), ("get",)]),
        *stories(7, [("get", *[REFUSED] * 6), ("post", *[REFUSED] * 7), ("get",)]),
    ],
    see=FAILOVER,
)
def remembers_the_current_server(run, hosts):
    follows_the_rules(run, hosts)


@check(
    cases=stories(3, [("get", BUSY), "new client", ("post", BUSY), "new client", ("get",)], servers=shared),
    see=FAILOVER,
)
def leaves_the_list_unchanged(run, hosts):
    """A new client starts at the first server, even if an earlier client was given the same list."""
    for before, made in pairwise(run.calls):
        if before.name == "Client" and before.number > 1 and made.attempts and made.attempts[0].host != hosts[0]:
            rules.fail(
                f"Two clients were given the same list, and the second one did not start at `{hosts[0]}`. "
                "Each client needs its own position, and must not change the caller's list.",
                made.attempts[0],
            )
    follows_the_rules(run, hosts)


DRAW = chance("calls")
ANY_CALLS = [(name, *DRAW.sample([*FAULTS, *OTHER_STATUSES[:4]], DRAW.randrange(4))) for name in ("get", "post") * 4]


@check(cases=[*stories(2, ANY_CALLS[:4]), *stories(4, ANY_CALLS[4:])], hidden=True, see=FAILOVER)
def handles_any_mix_of_faults(run, hosts):
    follows_the_rules(run, hosts)
