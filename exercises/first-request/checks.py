import json

from graders import URL, call, catalogue, check, one_step_each, reply, rules

STOCK = f"{URL}/stock"
NUMBER = catalogue.unguessable()


def stocks(item, stock):
    return call(STOCK, item), reply(json={"item": item, "stock": stock})


def obeys(run):
    for made in run.calls:
        rules.sends(made, "GET")
        rules.attempts(made, 1, why_stop="One request is enough: keep the response in a variable.")
        request, item = made.attempts[0], made.args[1]
        with rules.about(request):
            assert request.path == "/stock", f"Your code asked for {request.path}. The URL as given ends in /stock."
            assert "item" in request.query, f"Your code asked for {request.target}, with no query parameter named item."
            assert request.query["item"] == item, (
                f"The item was {item!r}, but the server read {request.query['item']!r} from {request.target}. "
                "Pass the name unchanged in params=, and let the library encode it."
            )
        if request.step.status == 200:
            rules.returns(made, json.loads(request.step.body)["stock"], 'The number is under "stock" in the body.')
        else:
            rules.raises(made, advice="Check the status before you trust the body.")


@check(
    cases=one_step_each([stocks("tea", 3), *(stocks("tea", number) for number in (NUMBER, *catalogue.INTEGERS[::5]))]),
    see="making-requests#a-request-and-its-response",
)
def returns_the_stock(run):
    obeys(run)


@check(cases=one_step_each(stocks(item, 12) for item in catalogue.TEXTS), see="making-requests#the-query")
def encodes_the_query(run):
    obeys(run)


ERRORS = [reply(404), *(reply(status, json={"stock": 0}) for status in (500, *catalogue.ERROR_STATUSES))]
ERRORS += catalogue.errors_with_retry_after()


@check(
    cases=one_step_each((call(STOCK, "tea"), error) for error in ERRORS), see="making-requests#an-error-is-a-response"
)
def raises_on_an_error_status(run):
    obeys(run)


@check(cases=one_step_each([stocks(f"blend={NUMBER}&co?", NUMBER + 1)]), hidden=True, see="making-requests#the-query")
def finds_any_item(run):
    obeys(run)
