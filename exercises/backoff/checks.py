import math
from dataclasses import replace

from graders import (
    URL,
    RetryPolicy,
    at_every_position,
    by_language,
    call,
    case,
    catalogue,
    chance,
    check,
    function,
    generate,
    reply,
    rules,
)

DOUBLE = by_language(python="backoff-and-jitter#double-the-wait", go="go-errors-and-retries#backoff-and-jitter")
CAP = by_language(python="backoff-and-jitter#the-cap", go="go-errors-and-retries#backoff-and-jitter")
WORTH_RETRYING = by_language(
    python="errors-and-retries#what-is-worth-retrying", go="go-errors-and-retries#what-is-worth-retrying"
)


def wanted(n, base, cap):
    return min(cap, base * 2 ** min(n, 64))


class Backoff(RetryPolicy):
    def judge_wait(self, made, retry):
        _, _, base, cap = made.args
        waits, expected = made.waits[: retry.number - 1], [wanted(n, base, cap) for n in range(retry.number - 1)]
        if abs(retry.wait - expected[-1]) > 0.0009:
            listed = ", ".join(map(rules.number, waits))
            rules.fail(
                f"Your code waited {listed} s. With a base of {rules.number(base)} s and "
                f"a cap of {rules.number(cap)} s, the wait before attempt {retry.number} must be "
                f"{rules.number(expected[-1])} s.",
                retry.attempt,
            )


POLICY = Backoff(attempts=5, statuses=(408, 429, 500, 502, 503, 504))
BUSY, SLOW = catalogue.error(503), catalogue.error(503, after=1)


def fetches(*story):
    """Each part is one call: its attempts, base and cap, and the steps that it meets before a success."""
    server = []
    for index, (attempts, _, _, steps) in enumerate(story):
        server += replace(POLICY, attempts=attempts).script(steps, index)
    calls = [call(URL + POLICY.target, *settings) for *settings, _ in story]
    return case(server=[*server, POLICY.success(len(story))], calls=calls)


def in_one_process(*story):
    return generate(fetches, [story])


def judge(run):
    for made in run.calls:
        replace(POLICY, attempts=made.args[1]).judge(made)


@check(cases=in_one_process((5, 1, 30, [BUSY] * 4), (4, 0.125, 30, [SLOW] * 3), (9, 3, 60, [])), see=DOUBLE)
def doubles_each_wait(run):
    judge(run)


@check(
    cases=[
        *in_one_process((10, 0.5, 5, [BUSY] * 6), (3, 8, 5, [BUSY] * 2)),
        *in_one_process((31, 0.001, 86_400, [BUSY] * 30)),
    ],
    see=CAP,
)
def stops_growing_at_the_cap(run):
    judge(run)


@check(
    cases=in_one_process(*((n, 1, 30, [fault] * n) for n in (3, 1, 6) for fault in (BUSY, catalogue.BREAKS[0]))),
    see=DOUBLE,
)
def gives_up_when_it_should(run):
    """Stops after the given number of attempts."""
    judge(run)


@check(
    cases=in_one_process(*((3, 0.75, 1.25, faults) for faults in at_every_position(POLICY.faults, 3))),
    see=DOUBLE,
)
def backs_off_after_every_fault(run):
    """Uses backoff after every kind of fault."""
    judge(run)


@check(
    cases=in_one_process(
        *((5, 2, 30, [*POLICY.faults[: 3 * n : 3], error]) for n, error in enumerate(POLICY.permanent_errors[:5])),
        *((2, 1, 30, [step]) for step in (*POLICY.permanent_errors[5:], *catalogue.json_replies())),
        *((n + 1, 1, 30, [*[BUSY] * n, reply(json=0)]) for n in (0, 1)),
    ),
    see=WORTH_RETRYING,
)
def still_stops_at_an_answer(run):
    """Still returns any JSON, and stops at once on a permanent error."""
    judge(run)


SETTINGS = [(1, 5), (0.25, 5), (8, 5), (0.5, 30), (0.0015, 0.7), (0.001, 86_400)]
WAITS = [(n, *settings) for n in (0, 1, 3, 26, 27, 1023, 1100, 5000) for settings in SETTINGS]
# A time.Duration overflows after far fewer doublings than a float does, and the larger the base, the sooner.
WAITS += by_language(
    python=[], go=[(n, base, 86_400) for n in (17, 22, 30, 34, 44, 62, 63, 64) for base in (1, 3600, 86_400)]
)
OVERFLOW = by_language(
    python="Python calculates `2**n` before it applies the cap, so limit `n` too.",
    go="The times are in seconds. Too many doublings overflow a time.Duration, so stop doubling at the cap.",
)


@check(cases=generate(lambda *story: case(calls=[function("backoff", *args) for args in story]), [WAITS]), see=CAP)
def computes_any_wait(run):
    """Computes a wait for any n."""
    for made in run.calls:
        if not (isinstance(made.result, float) and math.isclose(made.result, wanted(*made.args))):
            n, base, _ = made.args
            overflowed = by_language(
                python=made.error and made.error.is_a("OverflowError"), go=base * 2 ** min(n, 64) > 2**63 / 1e9
            )
            advice = OVERFLOW if overflowed else ""
            rules.returns(made, wanted(*made.args), f"The call was {made.label}. {advice}")


@check(
    cases=in_one_process((3, 1, 30, [BUSY, catalogue.INCOMPLETE[0]]), (3, 1, 30, [catalogue.error(404)])),
    languages=["go"],
    see="go-making-requests#close-the-body",
)
def closes_every_body(run):
    judge(run)
    rules.closes_bodies(run)


BASE = chance("base").randint(2, 90) / 100


@check(cases=[fetches((8, BASE, 20 * BASE, chance("faults").sample(POLICY.faults, 7)))], hidden=True, see=DOUBLE)
def backs_off_after_any_fault(run):
    """Uses backoff with any base and cap."""
    judge(run)
