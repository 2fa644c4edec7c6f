from dataclasses import dataclass, replace

from graders import (
    RetryPolicy,
    at_every_position,
    call,
    case,
    catalogue,
    chance,
    check,
    generate,
    method,
    pause,
    rules,
    sequences,
    together,
)

POLICY = RetryPolicy(attempts=3, statuses=(503,))
OK, BUSY, MISSING = POLICY.success(0), catalogue.error(503), catalogue.error(404)
# What one call would meet on each attempt, if it could afford them all.
FINE, ONE_FAULT, OUTAGE, GONE = (OK,), (BUSY, OK), (BUSY, BUSY, BUSY), (MISSING,)
A_DAY, SEE = pause(86_400), "breakers-and-budgets#a-retry-budget"


@dataclass
class Budget:
    capacity: float
    refill: float

    def __post_init__(self):
        self.tokens = self.capacity

    def pays_for_a_retry(self, step, number):
        """Updates the tokens for one attempt, and says whether a retry follows it."""
        stop = POLICY.stop_after(step, number)
        if stop == "answered":
            self.tokens = min(self.capacity, self.tokens + self.refill)
        pays = not stop and self.tokens >= 1
        self.tokens -= pays
        return pays


def describe_wrong_choice(made, number, attempt, retry, tokens, budget):
    if retry:
        choice = f"Call {made.number} of `get()` tried again after {rules.fault(attempt)} on attempt {number}."
    else:
        choice = f"Call {made.number} of `get()` did not try again after {rules.fault(attempt)} on attempt {number}."
    return (
        f"{choice} At that moment, the number of tokens should be {tokens:g}. "
        f"A retry costs one token. A success adds {budget.refill:g} to the budget, up to {budget.capacity:g}."
    )


def keeps_the_budget(run):
    """Takes the attempts in the order in which they ended, since calls may overlap."""
    budgets = {}
    for made in run.calls:
        if made.name == "get":
            rules.sends(made, "GET")
        else:
            budget = Budget(*made.args)
        budgets[made] = budget
    for attempt in sorted(run.attempts, key=lambda attempt: attempt.ended):
        made = run.calls[attempt.call]
        number, budget = made.attempts.index(attempt) + 1, budgets[made]
        tokens, retry = budget.tokens, next(iter(made.attempts[number:]), None)
        pays = budget.pays_for_a_retry(attempt.step, number)
        if POLICY.stop_after(attempt.step, number):
            POLICY.judge(made)
        elif pays != bool(retry):
            rules.fail(describe_wrong_choice(made, number, attempt, retry, tokens, budget), retry or attempt)
        elif not retry:
            replace(POLICY, attempts=number).judge(made)


def get(index):
    """The host differs from call to call, and the budget must not."""
    return method("get", f"https://{('api', 'eu')[index % 2]}.example.test{POLICY.target}")


def clients(capacity, refill, *stories):
    """A new client for each story, all in one process. A story is a list of calls and pauses."""

    def build(*stories):
        server, calls = [], []
        for story in stories:
            budget = Budget(capacity, refill)
            calls.append(call(capacity, refill))
            for index, event in enumerate(story):
                calls.append(event if event is A_DAY else get(index))
                for number, step in enumerate(() if event is A_DAY else event, 1):
                    server.append(step)
                    if not budget.pays_for_a_retry(step, number):
                        break
        return case(server=[*server, OK], calls=calls)

    return generate(build, [stories])


@check(
    cases=[
        *clients(100, 0, [(*[BUSY] * before, POLICY.success(1)) for before in range(3)]),
        *clients(100, 0, [(*faults,) for faults in at_every_position(POLICY.faults, 3)]),
    ],
    see="errors-and-retries#the-loop",
)
def keeps_the_loop(run):
    """Keeps the starter's retry loop."""
    keeps_the_budget(run)


@check(
    cases=[
        *clients(5, 0.25, [*[OUTAGE] * 4, FINE], [OUTAGE]),
        *clients(1, 0, *([(fault, fault)] for fault in POLICY.faults)),
    ],
    see=SEE,
)
def an_outage_empties_it(run):
    """An outage empties the budget."""
    keeps_the_budget(run)


@check(
    cases=[
        *clients(2, 0.25, [OUTAGE, *[FINE] * 3, ONE_FAULT, FINE, ONE_FAULT, *[FINE] * 2, ONE_FAULT, FINE, ONE_FAULT]),
        *clients(2, 0.125, [OUTAGE, *[FINE] * 7, ONE_FAULT, FINE, ONE_FAULT]),
        *clients(1, 1, [OUTAGE, *(event for each in catalogue.json_replies() for event in ((each,), OUTAGE))]),
        *clients(4, 1.5, [OUTAGE, OUTAGE, FINE, FINE, OUTAGE, OUTAGE]),
        *clients(1, 0, [ONE_FAULT, *[FINE] * 10, ONE_FAULT]),
    ],
    see=SEE,
)
def successes_refill_it(run):
    """Successes refill the budget."""
    keeps_the_budget(run)


@check(
    cases=[
        *clients(2, 0.5, [*[FINE] * 4, OUTAGE, ONE_FAULT]),
        *clients(2, 0.75, [ONE_FAULT, FINE, OUTAGE, FINE, ONE_FAULT]),  # the second success earns only what still fits
        *clients(1, 2, [ONE_FAULT, OUTAGE]),
        *clients(0, 1, [ONE_FAULT, FINE, ONE_FAULT]),
    ],
    see=SEE,
)
def holds_no_more_than_its_capacity(run):
    """The budget never goes above its capacity."""
    keeps_the_budget(run)


# With whole tokens, the last three calls show any that went missing or came from nowhere.
SPENDING = [[], [(BUSY, MISSING)], [OUTAGE]]
EVENTS = [GONE, ONE_FAULT, (BUSY, BUSY, OK), (BUSY, MISSING), A_DAY]


@check(
    cases=[
        *clients(3, 1, [OUTAGE, OUTAGE], [(BUSY, BUSY, MISSING), OUTAGE]),
        *(each for spent in SPENDING for each in clients(2, 1, *([*spent, e, OUTAGE, FINE, OUTAGE] for e in EVENTS))),
        *clients(3, 1, [OUTAGE, *((error,) for error in POLICY.permanent_errors), OUTAGE]),
    ],
    see=SEE,
)
def pays_only_for_real_retries(run):
    """Spends a token only when a retry follows."""
    keeps_the_budget(run)


# There are tokens for every retry of the calls that overlap, so it makes no difference which of them pays first.
@check(
    server=catalogue.error(503, after=0.9),
    cases=[
        case(calls=[call(5, 1), together(get(0), [pause(0.013), get(1)]), get(0)]),
        case(calls=[call(2, 1), together(get(0), [pause(0.013), call(0, 1)]), get(1)]),
    ],
    see=SEE,
)
def belongs_to_the_client(run):
    """A client's calls share its budget, and no other client does."""
    keeps_the_budget(run)


CALLS = [FINE, FINE, ONE_FAULT, (catalogue.UNANSWERED[0], BUSY, OK), OUTAGE]


@check(cases=clients(chance().randint(2, 4), 0.625, *sequences(CALLS, length=30)), hidden=True, see=SEE)
def keeps_the_books_all_day(run):
    """Counts the tokens correctly over many different calls."""
    keeps_the_budget(run)
