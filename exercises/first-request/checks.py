import json

from graders import URL, by_language, call, catalogue, check, one_step_each, reply, rules

REQUEST = by_language(python="making-requests#a-request-and-its-response", go="go-making-requests#build-the-request")
QUERY = by_language(python="making-requests#the-query", go="go-making-requests#build-the-request")
ERROR_STATUS = by_language(
    python="making-requests#an-error-is-a-response", go="go-making-requests#a-status-is-not-an-error"
)

STOCK = f"{URL}/stock"
NUMBER = catalogue.unguessable()
LARGE = by_language(python=2**53 + 1, go=2**31)  # Go code may decode a count through a float64.
ENCODE = by_language(
    python="Pass the name unchanged in `params=`, and let the library encode it.",
    go="Put the name unchanged in a url.Values, and let its Encode method build the query.",
)
DECODE = by_language(
    python='The number is under the key "stock" in the body.',
    go='The number is under the key "stock" in the body. '
    "The decoder fills only fields whose names begin with a capital letter.",
)
STATUS = by_language(
    python="Check the status before you use the body.",
    go="Check the status before you use the body. An error status is not an error to net/http.",
)


def stocks(item, stock):
    return call(STOCK, item), reply(json={"item": item, "stock": stock})


def obeys(run):
    for made in run.calls:
        rules.sends(made, "GET")
        rules.attempts(made, 1, why_stop="One request is enough: keep the response in a variable.")
        request, item = made.attempts[0], made.args[1]
        with rules.about(request):
            assert request.path == "/stock", f"Your code asked for {request.path}. The URL that it got ends in /stock."
            assert "item" in request.query, f"Your code asked for {request.target}, with no query parameter named item."
            read = request.query["item"]
            assert read == item, f"The item was {item!r}, but the server read {read!r} from {request.target}. {ENCODE}"
        if request.step.status == 200:
            rules.returns(made, json.loads(request.step.body)["stock"], DECODE)
        else:
            rules.raises(made, advice=STATUS)


@check(
    cases=one_step_each([stocks("tea", 3), *(stocks("tea", number) for number in (NUMBER, 0, LARGE))]),
    see=REQUEST,
)
def returns_the_stock(run):
    obeys(run)


@check(cases=one_step_each(stocks(item, 12) for item in catalogue.TEXTS), see=QUERY)
def encodes_the_query(run):
    obeys(run)


ERRORS = [reply(404), *(reply(status, json={"stock": 0}) for status in (500, *catalogue.ERROR_STATUSES))]
ERRORS += catalogue.errors_with_retry_after()


@check(cases=one_step_each((call(STOCK, "tea"), error) for error in ERRORS), see=ERROR_STATUS)
def raises_on_an_error_status(run):
    """Reports an error status."""
    obeys(run)


@check(
    cases=one_step_each([stocks("tea", 3), (call(STOCK, "tea"), catalogue.error(404))]),
    languages=["go"],
    see="go-making-requests#close-the-body",
)
def closes_every_body(run):
    obeys(run)
    rules.closes_bodies(run)


@check(cases=one_step_each([stocks(f"blend={NUMBER}&co?", NUMBER + 1)]), hidden=True, see=QUERY)
def finds_any_item(run):
    obeys(run)
