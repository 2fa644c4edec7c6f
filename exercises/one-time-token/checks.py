from itertools import zip_longest

from graders import (
    STORE,
    URL,
    call,
    case,
    chance,
    check,
    crash,
    function,
    pause,
    reply,
    reset,
    rules,
    silence,
    together,
)

TOKEN = f"{chance('token').getrandbits(96):024x}"
ISSUED = {f"form:{TOKEN}": "ada"}
ISSUE, SUBMIT = function("issue", STORE, "ada"), call(STORE, URL, "ada", TOKEN)
THEFT = [call(STORE, URL, "eve", TOKEN), SUBMIT]
PLACED, DAY = reply(201, json={}, after=2), 86_400
SEE = "locks-and-tokens#a-one-time-token"


def orders(then):
    def shop(request):
        request.effect("placed an order")
        return then

    return shop


def placed(run, wanted, advice):
    assert len(run.effects) == wanted, (
        f"Your code placed {rules.count(len(run.effects), 'order')}, not {wanted}. {advice}"
    )
    for request in run.requests:
        assert request.json == {"user": "ada"}, f"The order was {request.json}. Place it for ada, with place_order."


@check(store={}, calls=[ISSUE] * 4, predictable_random=True, see=SEE)
def issues_tokens(run):
    rules.no_call_raises(run)
    for token in run.results:
        assert isinstance(token, str) and len(token) >= 20, (
            f"issue returned {token!r}. Return 20 or more random characters."
        )
        owner = run.store.get(f"form:{token}")
        assert owner == "ada", f"The key form:{token} holds {owner!r}. Store the user there: 'ada'."
    assert len(set(run.results)) == 4, (
        "Two forms got the same token from the same time and the same state of `random`. An attacker can work out "
        "both. Draw it from `secrets`."
    )
    varying = sum(len(set(column)) > 1 for column in zip_longest(*run.results))
    assert varying >= 10, f"Four tokens differ in only {rules.count(varying, 'place')}. Draw them whole from `secrets`."


@check(store={}, cases=[case(calls=[ISSUE, pause(age)], age=age) for age in (599, 601)], see=SEE)
def a_token_lasts_ten_minutes(run, age):
    rules.no_call_raises(run)
    live = run.store.get(f"form:{run.result}") is not None
    assert live == (age < 600), (
        f"After {age} s the token was {'still there' if live else 'gone'}. Store it with ex=600."
    )


@check(store={}, calls=[ISSUE, pause(DAY + 1)], crashes=True, see=SEE)
def a_crash_leaves_nothing_for_ever(run):
    assert not run.store, (
        f"A day later, the store still holds {list(run.store)}. Set a key and its expiry in the same step."
    )


@check(store=ISSUED, server=orders(PLACED), calls=[SUBMIT, SUBMIT, pause(DAY + 1)], see=SEE)
def a_token_works_once(run):
    placed(run, 1, "The first call should use the token up and order. The second should find it gone.")
    rules.answers(run, True, False)
    assert not run.store, f"A day later, the store still holds {list(run.store)}. Delete a token when it is used."


@check(store=ISSUED, server=orders(PLACED), calls=together(SUBMIT, SUBMIT, SUBMIT), see=SEE)
def a_double_click_orders_once(run):
    placed(run, 1, "Test and remove the token in one step, and go on only if that step says that you removed it.")
    rules.answers(run, *(bool(each.requests) for each in run.calls))
    assert f"form:{TOKEN}" not in run.store, "The token was used, and its key is still in the store. Delete it."


@check(store=ISSUED, server=orders(PLACED), cases=[case(calls=THEFT), case(calls=together(*THEFT))], see=SEE)
def a_token_serves_only_its_owner(run):
    rules.answers(
        run, False, True, advice="Eve (A) presented the token of Ada (B). Refuse Eve, and leave it for its owner."
    )
    placed(run, 1, "Only Ada may order.")


@check(
    store=ISSUED,
    calls=[SUBMIT, SUBMIT],
    cases=[case(server=[orders(fault), orders(PLACED)]) for fault in (reset(), silence(), reply(504), crash())],
    see=SEE,
)
def an_unknown_outcome_spends_the_token(run):
    restored = any(step.is_change and step.kind == "set_key" and step.subject == f"form:{TOKEN}" for step in run.steps)
    cure = "Once a token is used, never put it back." if restored else "Use the token up before you order."
    placed(run, 1, f"The first order went through, though no success was heard. {cure}" if run.effects else cure)
    if run.calls[0].outcome != "killed":
        rules.raises(run.calls[0], advice="Let the error through.")
    rules.answers(run, ..., False)


@check(
    store=ISSUED,
    server=orders(PLACED),
    calls=[*(call(STORE, URL, "ada", guess) for guess in ("", TOKEN[:-1], TOKEN[::-1])), SUBMIT],
    hidden=True,
    see=SEE,
)
def refuses_tokens_that_were_never_issued(run):
    rules.answers(
        run, False, False, False, True, advice="Only the last of these calls had a token that is in the store."
    )
    placed(run, 1, "Order only for a live token.")
