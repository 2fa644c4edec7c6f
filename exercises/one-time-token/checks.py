import re
from itertools import zip_longest

from graders import (
    STORE,
    URL,
    SerialModel,
    call,
    case,
    catalogue,
    chance,
    check,
    function,
    generate,
    pause,
    reply,
    rules,
    together,
)

TOKEN, SECOND, BOBS = (f"{chance(label).getrandbits(96):024x}-Ab_" for label in ("first", "second", "bob"))
BOB = " Bob O'Neill: 50% é "
ISSUED = {f"form:{TOKEN}": "ada", f"form:{SECOND}": "ada", f"form:{BOBS}": BOB}
UUID1 = r"\b[0-9a-f]{8}-?[0-9a-f]{4}-?1[0-9a-f]{3}-?[89ab][0-9a-f]{3}-?[0-9a-f]{12}\b"
A_DAY_LATER = pause(86_400.5)
SEE = "locks-and-tokens#a-one-time-token"


class Tokens(SerialModel):
    def __init__(self, run):
        super().__init__(run)
        self.live, self.used_by = dict(ISSUED), {}

    def judge_call(self, made):
        user, key = made.args[2], f"form:{made.args[3]}"
        if self.live.get(key) != user:
            if made.attempts:
                last = self.change(self.used_by[key], key) if key in self.used_by else None
                blamed = last if last and last.kind == "set_key" else made.attempts[0]
                rules.fail(f"Caller {made.lane} placed an order. {self.why_refused(key)}", blamed)
            self.returns(made, False, self.why_refused(key, advise=False))
            if key in self.live and (last := self.change(made, key)) and last.kind != "deleted_key":
                rules.fail(f"Caller {made.lane} changed the expiry of another user's token. Do not change it.", last)
            return
        del self.live[key]
        self.used_by[key] = made
        if made.outcome == "killed":
            return
        if not made.attempts:
            taken = next((step for step in self.run.steps if step.is_change and step.subject == key), None)
            if taken and self.run.calls[taken.call].args[2] != user:
                fact = f"Caller {taken.lane} removed a token of {user!r}, and caller {made.lane} was then refused."
                rules.fail(f"{fact} Refuse another user's token, and keep it for its owner.", taken)
            self.returns(made, True, "Its token was valid and belonged to this user.")
        rules.sends(made, "POST")
        rules.is_patient(made, seconds=3)
        rules.attempts(made, 1, why_stop="Every request creates another order.")
        if (order := made.attempts[0]).method and order.json != {"user": user}:
            rules.fail(f"The order was {order.json}. Place it for {user!r}, with place_order.", order)
        if order.status == 201 and order.outcome == "response":
            self.returns(made, True)
        else:
            rules.lets_error_through(made, "place_order", "Let the error reach your caller.")

    def judge_end(self):
        for key, made in self.used_by.items():
            last = rules.last_change(self.run, key)
            if made.outcome != "killed" and not (last and last.kind == "deleted_key"):
                rules.fail(f"Caller {made.lane} used the token, but its key is still in the store.", last or made)
        for key, user in self.live.items():
            if self.run.store.get(key) != user:
                fact = f"The token of {user!r} was never used, but it is no longer valid."
                advice = "Refuse another user's token, and keep it for its owner."
                rules.fail(f"{fact} {advice}", rules.last_change(self.run, key))
        nothing_stays(self.run, but=ISSUED)

    def why_refused(self, key, advise=True):
        if key not in self.used_by:
            return f"The token belongs to {ISSUED[key]!r}." if key in ISSUED else "Its token was never created."
        first, last = self.used_by[key], self.change(self.used_by[key], key)
        if last and last.kind == "set_key":
            cure = "After a token is used, never put it back."
        elif not last and first.outcome != "returned":
            cure = "Remove the token before you place the order."
        else:
            cure = "Check and remove the token in one step. Continue only if that step removed it."
        fact = f"Caller {first.lane} had already used the token."
        return f"{fact} {cure}" if advise else fact


def nothing_stays(run, but=()):
    for key in run.store:
        if key not in but:
            advice = "Set a key and its expiry in the same step."
            rules.fail(f"A day later, the store still holds {key}. {advice}", rules.last_change(run, key))


def issue(user="ada"):
    return function("issue", STORE, user)


def submit(user="ada", token=TOKEN):
    return call(STORE, URL, user, token)


def orders(then):
    def shop(request):
        request.effect("placed an order")
        return then

    return shop


def stories(*each):
    return generate(lambda *moves: case(calls=[*moves, A_DAY_LATER]), each)


PLACED = orders(reply(201, after=3))


@check(store={}, calls=[issue(), issue(), together(issue(), issue()), issue(BOB)], predictable_random=True, see=SEE)
def issues_tokens(run):
    """Creates tokens that nobody can guess."""
    rules.no_call_raises(run)
    for number, made in enumerate(run.calls):
        token, user = made.result, made.args[1]
        with rules.about(made):
            assert isinstance(token, str) and len(token) >= 20, (
                f"The function issue returned {token!r}. Return 20 or more random characters."
            )
            assert token not in run.results[:number], (
                "Two forms got the same token, because the time and the state of `random` were the same. "
                "An attacker can predict both. Make the token with `secrets`."
            )
    for made in run.calls:
        key, user = f"form:{made.result}", made.args[1]
        if run.store.get(key) != user:
            cause = rules.last_change(run, key) or made
            rules.fail(f"The key {key} holds {run.store.get(key)!r}, but it should hold the user, {user!r}.", cause)
    if all(re.search(UUID1, token, re.IGNORECASE) for token in run.results):
        rules.fail("A uuid1 is made from the time and the machine's address. Use `secrets`.", run.calls[0])
    if (varying := sum(len(set(column)) > 1 for column in zip_longest(*run.results[:4]))) < 10:
        places = rules.count(varying, "position")
        rules.fail(f"Four tokens differ in only {places}. Make the whole token with `secrets`.", run.calls[3])


@check(store={}, cases=[case(calls=[issue(), issue(), pause(age)], age=age) for age in (599.5, 600.5)], see=SEE)
def a_token_lasts_ten_minutes(run, age):
    rules.no_call_raises(run)
    for made in run.calls:
        if (live := (key := f"form:{made.result}") in run.store) != (age < 600):
            seconds = rules.number(age)
            fact = (
                f"After {seconds} s, the token was still there." if live else f"After {seconds} s, the token was gone."
            )
            rules.fail(f"{fact} Store it with ex=600.", rules.last_change(run, key) or made)


@check(store={}, calls=[issue(), A_DAY_LATER], crashes=True, see=SEE)
def a_crash_leaves_nothing_for_ever(run):
    """A crash leaves no key without an expiry."""
    nothing_stays(run)


EVERY_FORM = [submit(), submit(token=SECOND), submit(BOB, BOBS)]


@check(store=ISSUED, server=PLACED, cases=stories([*EVERY_FORM, *EVERY_FORM, (pause(590), submit())]), see=SEE)
def a_token_works_once(run):
    Tokens.judge(run)


CLICKS = [together(submit(), submit()), submit()], [together(submit(), submit(), submit())], [together(*EVERY_FORM[:2])]
# With an answer at once, one caller's whole call can come between two steps of the other.
OVERTAKEN = [case(server=orders(reply(status)), calls=[*CLICKS[0], A_DAY_LATER]) for status in (201, 503)]


@check(store=ISSUED, server=PLACED, cases=[*stories(*CLICKS), *OVERTAKEN], see=SEE)
def a_double_click_orders_once(run):
    """A double click places one order."""
    Tokens.judge(run)


STRANGERS = [*map(submit, ("eve", "Ada", "ada ", "ad", "adam", "")), submit(token=BOBS)]


@check(
    store=ISSUED,
    server=PLACED,
    cases=stories([*STRANGERS, (pause(590), submit())], [together(submit("eve"), submit())]),
    see=SEE,
)
def a_token_serves_only_its_owner(run):
    """A token works only for its owner."""
    Tokens.judge(run)


GUESSES = ("", "*", TOKEN[:-1], TOKEN.lower(), f"{TOKEN} ", f"form:{TOKEN}")


@check(store=ISSUED, server=PLACED, cases=stories([*(submit(token=guess) for guess in GUESSES), submit()]), see=SEE)
def refuses_tokens_that_were_never_issued(run):
    """Refuses tokens that were never created."""
    Tokens.judge(run)


FAULTS = [
    *map(orders, [*catalogue.UNANSWERED, *catalogue.INCOMPLETE[::3], *catalogue.errors((400, 409, 429, 500, 503))])
]


@check(
    store=ISSUED,
    calls=[submit(), submit(), A_DAY_LATER],
    cases=[case(server=[fault, PLACED]) for fault in (*FAULTS, *catalogue.NOT_CONNECTED)],
    see=SEE,
)
def an_unknown_outcome_spends_the_token(run):
    """After an unknown outcome, the token cannot be used again."""
    Tokens.judge(run)


# The last has no second call, which could repair what the crash left behind.
RETRIES = [submit(), submit(), (pause(590), submit())], [submit("eve"), submit()], [submit()]


@check(store=ISSUED, server=PLACED, cases=stories(*RETRIES), crashes=True, see=SEE)
def a_crash_never_places_a_second_order(run):
    Tokens.judge(run)
